"""The browser and the HTML reports."""
