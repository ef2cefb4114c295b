"""Installs `api/` as `nerbeam`, and the other folders under it: `models/` is `nerbeam.models`."""

from itertools import chain
from pathlib import Path

from setuptools import find_packages, setup

FOLDERS = """text formats knowledge evaluation labelling store queries models transforms pipeline
web commands""".split()
PACKAGES = [*FOLDERS, *(f"{each}.{inner}" for each in FOLDERS for inner in find_packages(each))]
EXTRAS = {
    "aws": ["apache-beam[aws]", "boto3>=1.35.2", "smart-open>=10.1.0"],  # 1.35.2 has IfNoneMatch
    "dask": ["apache-beam[dask]"],
    "gcp": ["apache-beam[gcp]", "google-cloud-storage>=2.18.2"],
    "postgres": ["psycopg[binary]>=3.2,<4"],
    "web": ["trafilatura>=2,<3", "w3lib>=2.6,<3", "warcio>=1.7,<2"],
}
# The tests need only the storage client of the large `gcp` extra.
DEVELOPMENT = [
    *chain.from_iterable(own for name, own in EXTRAS.items() if name != "gcp"),
    *"""build followthemoney gcp-storage-emulator google-cloud-storage hypothesis jieba mypy
    networkx pandas playwright pytest pytest-xdist rdflib ruff types-openpyxl types-psutil
    types-python-dateutil types-regex types-requests types-tqdm types-waitress""".split(),
]

setup(
    name="nerbeam",
    version="0.1.0",
    description="Vietnamese and English news in, Parquet entity tables out, on Apache Beam",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=["nerbeam", *(f"nerbeam.{package}" for package in PACKAGES)],
    package_dir={"nerbeam": "api", **{f"nerbeam.{folder}": folder for folder in FOLDERS}},
    package_data={
        "": ["py.typed"],
        "nerbeam.knowledge.base": ["bundled/*"],
        "nerbeam.knowledge.languages": ["*/*"],
        "nerbeam.models": ["bundled/*", "fast/*", "large/*", "open/*"],
        "nerbeam.web.browser": ["static/*", "templates/*"],
        "nerbeam.web.reports": ["templates/*"],
    },
    install_requires=[
        "ahocorasick-rs>=1.0,<2",
        "apache-beam>=2.76,<3",
        "backports.zstd>=1.0; python_version < '3.14'",
        "defusedxml>=0.7",
        "feedparser>=6.0.11,<7",
        "duckdb>=2.0.1,<3",
        "filelock>=3.15",
        "flask>=3.1,<4",
        "huggingface-hub>=1.0",
        "isal>=1.7",
        "jinja2>=3.1,<4",
        "joblib>=1.4",
        "lxml>=5",
        "msgspec>=0.19",
        "numpy>=1.26",
        "onnx>=1.17",
        "onnxruntime>=1.22",
        "openpyxl>=3.1,<4",
        "phonenumbers>=8.13",
        "platformdirs>=4",
        "psutil>=5.9",
        "py3langid>=0.4.0,<0.5",
        "pyarrow>=21",
        "python-crfsuite>=0.9.11,<1",
        "python-dateutil>=2.9",
        "python-stdnum>=1.20",
        "regex>=2024.11",
        "requests>=2.32,<3",
        "safetensors>=0.5",
        "sentencepiece>=0.2,<0.2.3",  # 0.2.3 needs protobuf 7, which Beam refuses
        "seqeval>=1.2.2,<2",
        "tokenizers>=0.22",
        "torch>=2.11,<3",
        "tqdm>=4.66",
        "transformers>=5.17,<6",
        "tzdata",
        "ufal.udpipe>=1.3.1,<2",
        "underthesea>=9.5,<10",
        "urllib3>=2.6,<3",  # 2.6 bounds what one read may decompress
        "waitress>=3.0.1,<4",
    ],
    extras_require={**EXTRAS, "dev": DEVELOPMENT},
    entry_points={"console_scripts": ["nerbeam = nerbeam.commands.cli:main"]},
)
