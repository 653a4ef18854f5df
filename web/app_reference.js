// The API, from its OpenAPI description. The address is #api.
"use strict";

function referenceView(parts) {
  const node = el("div", { class: "narrow stack reference" });
  const withCode = (text = "") => text.split("`").map((piece, index) => (index % 2 ? el("code", {}, piece) : piece));

  async function draw(signal) {
    const { info, paths, components } = await api("openapi.json", {}, { signal });
    function parameter(given) {
      const { name, description, required, schema } = given.$ref ? components.parameters[given.$ref.split("/").at(-1)] : given;
      const note = required ? "Required." : schema.default !== undefined && `Default ${schema.default}.`;
      return [el("dt", {}, el("code", {}, name)), el("dd", {}, withCode(description), " ", note && el("span", { class: "muted" }, note))];
    }
    const endpoint = ([path, methods]) =>
      card(
        [Object.keys(methods).map((method) => el("span", { class: "method" }, method.toUpperCase())), el("code", {}, path)],
        el("p", {}, withCode(methods.get.description)),
        methods.get.parameters && el("dl", {}, methods.get.parameters.map(parameter)),
      );
    const isServed = ([, { get }]) => get.tags[0] === "server" || get.tags[0] in parts;
    const link = el("a", {}, "OpenAPI description");
    link.href = "api/openapi.json";
    return [el("p", {}, withCode(info.description), " The ", link, " has the form of each answer."), Object.entries(paths).filter(isServed).map(endpoint)];
  }

  return { node, show: () => latestInto(node)(draw) };
}
