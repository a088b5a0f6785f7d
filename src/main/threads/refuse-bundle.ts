/**
 * Workers and SQLite start from files of their own, which a bundle lacks. Each entry imports this first, so that a
 * bundle says so before a dependency fails more obscurely. A CommonJS bundle has no `import.meta.url` at all.
 */
if (!import.meta.url?.includes('/threads/refuse-bundle.')) {
  throw new Error(
    'Teeming has been copied into a bundle, where it cannot start its threads. Leave it external: with esbuild, pass --packages=external.',
  );
}
