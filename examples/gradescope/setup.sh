#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. derive needs Python 3.11 or newer.
set -euo pipefail
apt-get update
apt-get install -y python3-pip
python3 -m pip install --target /opt/uv uv
/opt/uv/bin/uv venv --python 3.12 /opt/derive
/opt/uv/bin/uv pip install --python /opt/derive/bin/python /autograder/source/derive_math-*.whl
