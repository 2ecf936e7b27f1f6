// Appended to a report. It records the page as it opens, then, with every slider at its end, the
// first and the last choice of the first menu. All of it is left in the element #seen.

const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector, root) => [...root.querySelectorAll(selector)].map((n) => n.textContent);
const settled = () => new Promise((resolve) => setTimeout(resolve, 50));

const plots = () => all(".plot").map((plot) => ({
  title: text(".gtitle", plot).join(),
  legend: text(".legendtext", plot),
  marks: plot.querySelectorAll(".hm image, .scatterlayer path").length,
  traces: plot.data.map(({ x, y, z }) => ({ x, y, z })),
}));

await settled();
const views = [plots()];
const select = document.querySelector("select");
for (const slider of all("input")) {
  slider.value = slider.max;
  slider.dispatchEvent(new Event("input"));
}
for (const choice of [0, (select?.length ?? 0) - 1].filter(() => select)) {
  select.selectedIndex = choice;
  select.dispatchEvent(new Event("change"));
  await settled();
  views.push(plots());
}

const seen = {
  views,
  texts: text("h1, p, td, pre", document),
  links: all("main td a").map((link) => link.getAttribute("href")),
  injected: all("main img, main b").length,
  fetched: performance.getEntriesByType("resource").filter((r) => !r.name.startsWith("data:")),
};
document.documentElement.replaceChildren(
  Object.assign(document.createElement("pre"), { id: "seen", textContent: JSON.stringify(seen) }));
