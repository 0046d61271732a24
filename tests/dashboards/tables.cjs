// Reads [{panel, results}] from standard input, where each result is Prometheus's answer to one of
// the panel's queries. Prints each table as Grafana's own code transforms, words and colours it.
require("react-use"); // This comes before `window` exists, so that it does not look for a DOM.
globalThis.window = { localStorage: { getItem() {} }, addEventListener() {}, location: {} };
globalThis.navigator ??= { languages: ["en-US"] }; // Node 20 has none.
console.info = () => {}; // One of Grafana's libraries prints a notice to standard output.
const grafana = require("@grafana/data");
const { lastValueFrom } = require("rxjs");

const GRAFANAS_MINIMUM_WIDTH = 150;
const PROPERTIES = `unit min max decimals displayName noValue links mappings thresholds color
  filterable custom.hidden custom.align custom.cellOptions custom.width custom.minWidth`.split(/\s+/);

// Grafana's app fills these two registries, and the package leaves them empty.
grafana.standardTransformersRegistry.setInit(() =>
  [...new Set(Object.values(grafana.standardTransformers))].map((transformation) => ({
    id: transformation.id, name: transformation.name, transformation,
  })));
const fieldConfigRegistry = new grafana.FieldConfigOptionsRegistry(() =>
  PROPERTIES.map((id) => ({
    id, name: id, path: id.replace("custom.", ""), isCustom: id.startsWith("custom."),
    process: (value) => value,
    shouldApply: (field) => id !== "thresholds" || field.type === "number",
  })));

// This is what the Prometheus data source makes of an answer for `format: table`.
function toFrame(rows, refId, isAlone) {
  const labels = [...new Set(rows.flatMap((row) => Object.keys(row.metric).sort()))];
  const field = (name, type, read) => ({ name, type, values: rows.map(read) });
  const fields = [
    field("Time", "time", (row) => row.value[0] * 1000),
    ...labels.map((name) => field(name, "string", (row) => row.metric[name] ?? "")),
    field(isAlone ? "Value" : `Value #${refId}`, "number", (row) => Number(row.value[1])),
  ];
  return grafana.createDataFrame({ refId, fields: isAlone && !rows.length ? [] : fields });
}

async function show({ panel, results }) {
  const { fieldConfig, targets, transformations } = panel;
  // A misspelt property throws here. Grafana would ignore it.
  fieldConfig.overrides.flatMap((each) => each.properties).forEach(({ id }) => fieldConfigRegistry.get(id));
  const raw = results.map((rows, place) => toFrame(rows, targets[place].refId, targets.length === 1));
  const frames = grafana.applyFieldOverrides({
    data: await lastValueFrom(grafana.transformDataFrame(transformations, raw)),
    theme: grafana.createTheme(), fieldConfig, fieldConfigRegistry, replaceVariables: (text) => text,
  });
  return frames.map((frame) => frame.fields.map((field) => {
    const { width, minWidth, cellOptions, hidden } = field.config.custom ?? {};
    return {
      heading: grafana.getFieldDisplayName(field, frame, frames),
      width: width ?? minWidth ?? GRAFANAS_MINIMUM_WIDTH,
      hidden: Boolean(hidden),
      filterable: field.config.filterable,
      grows: width === undefined,
      links: (field.config.links ?? []).map((link) => link.url),
      values: field.values,
      cells: field.values.map((value) => field.display(value)).map((shown) => ({
        text: grafana.formattedValueToString(shown),
        colour: cellOptions?.type === "color-background" ? shown.color : null,
      })),
    };
  }));
}

Promise.all(JSON.parse(require("fs").readFileSync(0)).map(show))
  .then((tables) => console.log(JSON.stringify(tables)));
