import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";

const { operations, schemas } = JSON.parse(
  readFileSync(new URL("../fixtures/github/openapi.json", import.meta.url)),
);

function checker(options) {
  const ajv = addFormats(
    new Ajv({ strict: false, inlineRefs: false, code: { optimize: false }, ...options }),
  );
  ajv.addSchema({ operations, schemas }, "github");
  return (path, value) => {
    const pointer = path.map((part) => encodeURIComponent(part.replaceAll("/", "~1"))).join("/");
    const validate = ajv.getSchema(`github#/${pointer}`);
    return validate(value) ? [] : [`${path.join(" ")}: ${ajv.errorsText(validate.errors)}`];
  };
}
const check = checker({});
const checkUrl = checker({ coerceTypes: true });

/** The operation that a request is for, with its parameters. */
export function operationOf(method, path, query) {
  for (const route of Object.keys(operations)) {
    const found = new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(
      `${method} ${path}`,
    );
    if (found)
      return { route, status: operations[route].status, params: { ...found.groups, ...query } };
  }
}

export function requestErrors({ route, params }, body) {
  const ofBody = body === undefined ? [] : check(["operations", route, "body"], body);
  return [...checkUrl(["operations", route, "parameters"], params), ...ofBody];
}

export function replyErrors(route, status, reply) {
  return check(status < 400 ? ["operations", route, "reply"] : ["schemas", "basic-error"], reply);
}

/** A whole reply: `given`, and a plain value for every other field that GitHub always sends. */
export function completed(route, given) {
  return complete(operations[route].reply, given);
}

const SAMPLES = {
  uri: "https://example.com/",
  "date-time": "2030-01-01T00:00:00Z",
  email: "a@example.com",
};

function complete(schema, given) {
  const other = schemas[schema.$ref?.split("/").pop()] ?? (schema.oneOf ?? schema.anyOf)?.[0];
  if (other) return complete(other, given);
  if (given === null || (given === undefined && (schema.nullable || schema.type === "null")))
    return null;
  if (schema.type === "array") return (given ?? []).map((item) => complete(schema.items, item));
  if (schema.type !== "object") {
    return (
      given ??
      schema.enum?.[0] ??
      { string: SAMPLES[schema.format] ?? "x", boolean: false }[schema.type] ??
      1
    );
  }
  const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
  return Object.fromEntries(
    [...keys].map((key) => [key, complete(schema.properties[key], given?.[key])]),
  );
}
