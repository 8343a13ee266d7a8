// The faults that show in a loaded page, as [kind, detail] pairs.
async () => {
  const article = document.querySelector("article");
  const all = (selector) => [...article.querySelectorAll(selector)];
  for (const fold of all("details")) fold.open = true;
  await window.MathJax?.startup?.promise;

  const prose = article.cloneNode(true);
  for (const part of prose.querySelectorAll("pre, code, script, style, .math, mjx-container")) {
    part.remove();
  }
  const inProse = (pattern) => prose.textContent.match(pattern) ?? [];
  const text = (element) => element.textContent;
  const failed = "mjx-merror, mjx-mtext[style*='red']";
  const width = document.documentElement.clientWidth;

  // The theme clips the article, so text can be lost with no scroll bar to show it.
  const scrolls = (element) =>
    element !== article &&
    (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
  const sticksOut = (element) =>
    element.getBoundingClientRect().right > width + 1 &&
    !element.closest("mjx-assistive-mml, .headerlink") &&
    !scrolls(element.parentElement);

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const light = ([red, green, blue]) =>
    0.05 + 0.21 * (red / 255) ** 2.2 + 0.72 * (green / 255) ** 2.2 + 0.07 * (blue / 255) ** 2.2;
  const behind = (element) => {
    const colour = element ? channels(getComputedStyle(element).backgroundColor) : [255, 255, 255];
    return colour[3] < 0.9 ? behind(element.parentElement) : colour;
  };
  const faint = (element) => {
    const contrast = light(channels(getComputedStyle(element).color)) / light(behind(element));
    return Math.max(contrast, 1 / contrast) < 3;
  };
  const faintIn = (theme) => {
    document.documentElement.dataset.theme = theme;
    return all("p, td, th, pre").filter(faint).slice(0, 1).map((one) => `${theme}: ${text(one)}`);
  };

  const faults = {
    "unrendered maths": [
      ...all(".math")
        .filter((maths) => !maths.querySelector("mjx-container") || maths.querySelector(failed))
        .map(text),
      ...inProse(/\$[^$\s\d][^$\n]*\$|\$\$|\\[a-zA-Z]{2,}/g),
    ],
    "unfilled glue": [
      ...inProse(/\{(glue|numref|ref|doc|cite|eq)\b[^}]*\}/g),
      ...all(".math").map(text).filter((maths) => maths.includes("glue")),
      ...all(".pasted-text").map(text).filter((value) => /^(nan|None|np\..*)$/.test(value)),
    ],
    overflow: [
      ...(document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : []),
      ...all("*").filter(sticksOut).slice(0, 1).map((wide) => text(wide).slice(0, 80)),
    ],
    "faint text": ["dark", "light"].flatMap(faintIn),
    "no alt text": all("img")
      .filter((image) => /^\s*$|\.(png|svg|jpe?g)$/.test(image.alt))
      .map((image) => image.src),
  };
  return Object.entries(faults).flatMap(([kind, details]) => details.map((one) => [kind, one]));
};
