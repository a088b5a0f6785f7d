#!/usr/bin/env node
import { main } from './program.ts';

// A reader that has had enough, such as `head`, is no fault of ours.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 1;
  });
}

const status = await main(process.argv.slice(2));
process.exitCode ||= status;
