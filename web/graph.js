// A picture of a small network. Needs graph.css.
"use strict";

/**
 * `nodes` are {name, weight, title} and `edges` {from, to, weight, title}, by name. The same data
 * gives the same picture. `description` is for those who cannot see it.
 */
const networkGraph = (() => {
  const WIDTH = 1100;
  const LONGEST_LABEL = 22;
  const LABEL_HEIGHT = 18;
  const STEPS = 500;

  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

  function shorten(name) {
    const letters = [...name];
    return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
  }

  // The picture is laid out before it is in the page, where text could be measured.
  function widthOf(label) {
    return [...label].reduce((sum, letter) => sum + (letter.codePointAt(0) >= 0x2e80 ? 14 : 7.4), 0);
  }

  /** Numbers the groups of connected nodes, and returns the nodes group after group. */
  function byGroup(nodes) {
    const ordered = [];
    const visit = (node, group) => {
      if (node.group !== undefined) return;
      node.group = group;
      ordered.push(node);
      for (const neighbour of node.neighbours) visit(neighbour, group);
    };
    let groups = 0;
    for (const node of nodes) if (node.group === undefined) visit(node, groups++);
    return ordered;
  }

  function forEachTwo(nodes, act) {
    nodes.forEach((first, index) => nodes.slice(index + 1).forEach((second) => act(first, second)));
  }

  /** Moves two nodes apart, or together if `by` is negative. */
  function push(first, second, by) {
    const angle = Math.atan2(second.y - first.y, second.x - first.x);
    first.x -= by * Math.cos(angle);
    first.y -= by * Math.sin(angle);
    second.x += by * Math.cos(angle);
    second.y += by * Math.sin(angle);
  }

  /** Parts two nodes whose boxes, each a dot above a label, overlap. */
  function separate(first, second) {
    const [upper, lower] = first.y <= second.y ? [first, second] : [second, first];
    const [left, right] = first.x <= second.x ? [first, second] : [second, first];
    const across = first.halfWidth + second.halfWidth + 8 - (right.x - left.x);
    const down = upper.radius + LABEL_HEIGHT + lower.radius + 6 - (lower.y - upper.y);
    if (across <= 0 || down <= 0) return;
    if (across < down) {
      left.x -= across / 2;
      right.x += across / 2;
    } else {
      upper.y -= down / 2;
      lower.y += down / 2;
    }
  }

  /** Edges pull, nodes push, and the middle draws all in, less and less as the picture cools. */
  function layOut(nodes, links, height) {
    nodes.forEach((node, index) => {
      const reach = 0.45 * Math.sqrt((index + 0.5) / nodes.length);
      const angle = node.group * 2.4 + index * 0.7;
      node.x = WIDTH * (0.5 + reach * Math.cos(angle));
      node.y = height * (0.5 + reach * Math.sin(angle));
    });
    const distance = (first, second) => Math.max(Math.hypot(first.x - second.x, first.y - second.y), 10);
    const charge = (0.013 * WIDTH * height) / nodes.length;
    for (let step = 0; step < STEPS; step++) {
      const heat = Math.max(1 - step / (0.9 * STEPS), 0);
      forEachTwo(nodes, (first, second) => push(first, second, (heat * charge) / distance(first, second)));
      for (const { from, to } of links) {
        const stiffness = 0.3 / Math.min(from.neighbours.length, to.neighbours.length);
        push(from, to, heat * stiffness * (90 - distance(from, to)));
      }
      if (step > STEPS / 2) forEachTwo(nodes, separate);
      for (const node of nodes) {
        node.x += heat * 0.03 * (WIDTH / 2 - node.x);
        node.y += heat * 0.035 * (WIDTH / height) * (height / 2 - node.y);
        node.x = clamp(node.x, node.halfWidth + 4, WIDTH - node.halfWidth - 4);
        node.y = clamp(node.y, node.radius + 4, height - node.radius - LABEL_HEIGHT - 4);
      }
    }
  }

  function highlight(nodes, links, chosen) {
    for (const node of nodes) {
      node.shape.classList.toggle("faded", Boolean(chosen) && node !== chosen && !chosen.neighbours.includes(node));
    }
    for (const link of links) {
      link.shape.classList.toggle("faded", Boolean(chosen) && link.from !== chosen && link.to !== chosen);
    }
  }

  function draw(nodes, links) {
    const colour = (node) => ({ color: `var(--series-${node.group % 5})` });
    for (const link of links) {
      const { from, to } = link;
      link.shape = svg(
        "line",
        { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": link.width, style: colour(from) },
        svg("title", {}, link.title),
      );
    }
    for (const node of nodes) {
      const on = () => highlight(nodes, links, node);
      const off = () => highlight(nodes, links, null);
      node.shape = svg(
        "g",
        { tabindex: 0, style: colour(node), onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off },
        svg("title", {}, node.title),
        svg("circle", { cx: node.x, cy: node.y, r: node.radius }),
        svg("text", { x: node.x, y: node.y + node.radius + LABEL_HEIGHT - 4 }, node.label),
      );
    }
    return [...links, ...nodes].map(({ shape }) => shape);
  }

  return (givenNodes, edges, description) => {
    const scale = (list) => {
      const heaviest = Math.max(...list.map(({ weight }) => weight), Number.MIN_VALUE);
      return (weight) => Math.sqrt(weight / heaviest);
    };
    const [nodeScale, edgeScale] = [scale(givenNodes), scale(edges)];
    const named = new Map();
    for (const { name, weight, title } of givenNodes) {
      const label = shorten(name);
      const radius = 4 + 13 * nodeScale(weight);
      named.set(name, { label, title, radius, halfWidth: Math.max(radius, widthOf(label) / 2), neighbours: [] });
    }
    const links = edges.map((edge) => {
      const [from, to] = [named.get(edge.from), named.get(edge.to)];
      from.neighbours.push(to);
      to.neighbours.push(from);
      return { from, to, title: edge.title, width: 0.75 + 5 * edgeScale(edge.weight) };
    });
    const nodes = byGroup([...named.values()]);
    const height = Math.round(clamp(95 * Math.sqrt(nodes.length), 220, 680));
    layOut(nodes, links, height);
    const picture = svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": description });
    return el("div", { class: "graph scroll" }, fill(picture, draw(nodes, links)));
  };
})();
