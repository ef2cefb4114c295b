for (const section of document.querySelectorAll(".excerpts")) {
  const chosen = { label: "", kind: "" };
  section.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    chosen[target.name] = target.value;
    for (const button of section.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.value === chosen[button.name]);
    }
    let shown = 0;
    for (const item of section.querySelectorAll("li")) {
      const labelFits = !chosen.label || JSON.parse(item.dataset.labels).includes(chosen.label);
      item.hidden = !labelFits || (chosen.kind !== "" && item.dataset.kind !== chosen.kind);
      shown += !item.hidden;
    }
    for (const mark of section.querySelectorAll("mark")) {
      mark.classList.toggle("dim", chosen.label !== "" && mark.dataset.label !== chosen.label);
    }
    section.querySelector("output").value = shown;
  });
}
