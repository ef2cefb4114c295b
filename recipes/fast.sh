#!/usr/bin/env bash
# Trains the fast model as WORK/fast. Usage: recipes/fast.sh DATA WORK
source "$(dirname "$0")/common.sh"

# It goes on from the second release's three layers, which that commit's recipes/fast.sh made.
mkdir -p "$work/released-fast"
git archive ebed10e:models/fast | tar -x -C "$work/released-fast"

settings=(
  --dev="$gold"/{vi_today,en_today,vlsp2018,conll}_dev.jsonl --batch-pieces 1024
  --int8 --exits --exit-doubt 0.02 --exit-name-doubt 0.01 --exit-neighbours 1
)

train fast-today --base "$work/released-fast" "$gold"/{vi,en}_{taught,today}_train.jsonl recipes/written/{vi,en}.muc \
  "$gold"/{vlsp2018,conll}.jsonl "$data/worldwide/train" \
  --share="$gold"/{vlsp2018.jsonl=0.3,conll.jsonl=0.4} --share="$data/worldwide/train=0.08" \
  --epochs 3 --learning-rate 4e-4 --seed 4 "${settings[@]}"

# Then it takes more of the gold, and copies with other names, which teach it to read the context.
[[ -s $work/renamed.conll ]] || python recipes/renamed.py "$data" 1 >"$work/renamed.conll"
train fast --base "$work/fast-today" "$gold"/{vi,en}_{taught,today}_train.jsonl recipes/written/{vi,en}.muc \
  "$gold"/{vlsp2016,vlsp2018,conll}.jsonl "$data/worldwide/train" "$work/renamed.conll" \
  --share="$gold"/{vlsp2016.jsonl=0.3,vlsp2018.jsonl=0.6,conll.jsonl=0.6} \
  --share={"$data/worldwide/train=0.2","$work/renamed.conll=0.6"} \
  --epochs 2 --learning-rate 3e-4 --seed 5 "${settings[@]}"
