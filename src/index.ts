import { provideInspector } from './main/world.ts';

provideInspector(async (world, options) => (await import('./main/inspector/server.ts')).startInspector(world, options));

export * from './main/api.ts';
export * from './script.ts';
