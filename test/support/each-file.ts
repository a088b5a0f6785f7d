import { vi } from 'vitest';

// Test files share a process, and with it the built package. Each gets its own copy of the support modules, whose
// hooks and state belong to one file.
vi.resetModules();
