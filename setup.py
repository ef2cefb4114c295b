"""Installs each top-level folder under the `nerbeam` namespace: `models/` is `nerbeam.models`."""

from pathlib import Path

from setuptools import find_packages, setup

FOLDERS = ["text", "evaluation", "store", "models", "transforms", "pipeline"]

setup(
    name="nerbeam",
    version="0.1.0",
    description="Vietnamese and English news in, Parquet entity tables out, on Apache Beam",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=[
        f"nerbeam.{package}"
        for folder in FOLDERS
        for package in [folder, *(f"{folder}.{inner}" for inner in find_packages(folder))]
    ],
    package_dir={f"nerbeam.{folder}": folder for folder in FOLDERS},
    package_data={"": ["py.typed"], "nerbeam.models": ["bundled/*"]},
    install_requires=[],
    entry_points={"console_scripts": ["nerbeam = nerbeam.pipeline.cli:main"]},
)
