import './main/threads/refuse-bundle.ts';
import { provideInspector } from './main/world/world.ts';

provideInspector(async (world, options) =>
  (await import('./main/tools/inspector/server.ts')).startInspector(world, options),
);

export * from './main/world/api.ts';
export * from './script.ts';
