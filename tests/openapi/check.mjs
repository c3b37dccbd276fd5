// node check.mjs REPLIES...: checks the OpenAPI document with an outside validator, and the replies
// that the API tests recorded against it. Every operation must have succeeded at least once.
import { existsSync, readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const replies = process.argv
  .slice(2)
  .filter((path) => existsSync(path))
  .flatMap((path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse));
const document = replies.find(
  (reply) => reply.path === "/v1/openapi.json" && reply.json?.openapi,
).json;
const faults = new Set();

const verdict = await new Validator().validate(structuredClone(document));
if (!verdict.valid) faults.add(`The document is not valid: ${JSON.stringify(verdict.errors)}`);

// The published schemas leave room for new members; here an undescribed one is a fault.
const closed = JSON.parse(JSON.stringify(document), (_, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
);
const ajv = addFormats(new Ajv({ strict: false }));
ajv.addSchema(closed, "api");

function schemaAt(...steps) {
  const pointer = steps.map((step) => encodeURIComponent(step.replaceAll("/", "~1")));
  return ajv.getSchema(`api#/${pointer.join("/")}`);
}

// The server, too, takes the first that fits.
const templates = Object.keys(document.paths).map((path) => ({
  path,
  pattern: new RegExp(`^${path.replace(/\{gene\}$/, ".+").replace(/\{\w+\}/g, "[^/]+")}$`),
}));
const untried = new Set(
  Object.entries(document.paths).flatMap(([path, item]) =>
    Object.keys(item).map((verb) => `${verb} ${path}`),
  ),
);

function faultOf(reply, verb, path) {
  const place =
    reply.status >= 400
      ? ["components", "responses", "Problem"]
      : ["paths", path, verb, "responses", String(reply.status)];
  const response = place.reduce((part, step) => part?.[step], document);
  if (!response) return "is not described";
  if (!reply.type) return response.content && "has no body";
  const media = response.content?.[reply.type];
  if (!media) return `has the undescribed type ${reply.type}`;
  if (!media.schema) return undefined;
  const validate = schemaAt(...place, "content", reply.type, "schema");
  if (validate(reply.json)) return undefined;
  const described = validate.errors.map(
    (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
  );
  return described.slice(0, 4).join("; ").replace(/\/\d+/g, "/N");
}

function undescribedQuery(url, operation) {
  const known = new Set(operation.parameters.map((parameter) => parameter.name));
  return [...url.searchParams.keys()].find((name) => name && !known.has(name));
}

for (const reply of replies.filter(({ method }) => method !== "HEAD")) {
  const url = new URL(`http://localhost${reply.path}`);
  const verb = reply.method.toLowerCase();
  const path = templates.find(({ pattern }) => pattern.test(url.pathname))?.path;
  let fault = faultOf(reply, verb, path);
  if (reply.status < 400) {
    untried.delete(`${verb} ${path}`);
    const name = !fault && undescribedQuery(url, document.paths[path][verb]);
    if (name) fault = `took the undescribed parameter ${name}`;
  }
  if (fault) faults.add(`${verb} ${path}: the reply ${reply.status} ${fault}`);
}
for (const operation of untried) faults.add(`${operation}: no API test calls it with success`);

for (const fault of faults) console.error(fault);
console.log(
  `${replies.length} replies checked against the OpenAPI document: ${faults.size} faults`,
);
process.exitCode = faults.size ? 1 : 0;
