"""The time that headless Chromium takes to show the report of 1,000 records. It needs `chromium` on the PATH."""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import inputs
from playwright.sync_api import sync_playwright

RUNS = 5
# Waits for the first paint, and gives its time and that of the whole load, in milliseconds.
TIMES = """() => new Promise((resolve) => new PerformanceObserver((paints) => resolve(
    [paints.getEntries()[0].startTime, performance.getEntriesByType("navigation")[0].loadEventStart]
)).observe({type: "paint", buffered: true}))"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = Path(scratch, "report.html")
        records = inputs.records(Path(scratch), 1000, random.Random(7))
        subprocess.run([sys.executable, "-m", "talklint", "report", records, "--output", report], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = []
        for _ in range(RUNS):
            with browser.new_page() as page:
                page.goto(report.as_uri())
                times.append(page.evaluate(TIMES))
        painted, loaded = map(statistics.median, zip(*times, strict=True))
        print(f"{report.stat().st_size / 1e6:.0f} MB: first screen in {painted:.0f} ms, all of it in {loaded:.0f} ms")


if __name__ == "__main__":
    main()
