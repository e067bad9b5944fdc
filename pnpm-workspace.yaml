packages:
  - packages/*

onlyBuiltDependencies:
  - esbuild
