// Each button copies the correction row before it. If the browser refuses, the row is left selected.
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const row = button.previousElementSibling;
    getSelection().selectAllChildren(row);
    await navigator.clipboard.writeText(`${row.textContent}\n`);
    button.textContent = "Copied";
  });
}
