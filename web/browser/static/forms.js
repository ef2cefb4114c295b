// An edit takes some seconds, and a second click would send it twice.
for (const form of document.querySelectorAll("form.edit")) {
  form.addEventListener("submit", () => {
    form.querySelector("button").textContent = "Saving…";
    for (const button of document.querySelectorAll("form.edit button")) button.disabled = true;
  });
}
// After Back, a browser shows what was typed, and not the filters that are in force.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form.filters")) form.reset();
});
