import { metrics } from '@opentelemetry/api';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { onTestFinished } from 'vitest';

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

/** Registers the real OpenTelemetry SDK for one test. `value` is that of the one series which has these attributes. */
export function useMetrics() {
  const reader = new Reader();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  onTestFinished(() => metrics.disable());
  return async function collect() {
    const { resourceMetrics, errors } = await reader.collect();
    if (errors.length > 0) throw errors[0];
    const all = resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
    const value = (name: string, attributes: Record<string, string>): any =>
      all
        .find(({ descriptor }) => descriptor.name === name)
        ?.dataPoints.find((point) => Object.entries(attributes).every(([key, is]) => point.attributes[key] === is))
        ?.value;
    return { names: all.map(({ descriptor }) => descriptor.name), value };
  };
}
