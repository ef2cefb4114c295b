#!/usr/bin/env bash
# Trains the fast model from the default, as WORK/fast. Usage: recipes/fast.sh DATA WORK
source "$(dirname "$0")/common.sh"

[[ -d $work/rest ]] || python -m benchmarks.labelled rest "$data" "$work/rest"
mkdir -p "$work/text"
for lang in vi en; do awk 'NR % 30 == 0' "$work/rest/$lang.jsonl" >"$work/text/$lang.jsonl"; done

train fast --base bundled --teacher bundled --unlabelled "$work/text" \
  "$gold"/{vi,en}_{today,taught}_train.jsonl recipes/written/{vi,en}.muc \
  "$gold"/{vlsp2018,conll}.jsonl "$data/worldwide/train" --share="$data/worldwide/train=0.2" \
  --dev="$gold"/{vi_today,en_today,vlsp2018,conll}_dev.jsonl \
  --layers 3 --vocabulary-size 9400 --epochs 2 --learning-rate 4e-4 --batch-pieces 2048 --seed 4 \
  --int8 --exits --exit-doubt 0.02 --exit-name-doubt 0.01 --exit-neighbours 1
