#!/usr/bin/env bash
# Trains the default model as WORK/bundled. Usage: recipes/bundled.sh DATA WORK
source "$(dirname "$0")/common.sh"

# It goes on from the first release's weights, which that commit's recipes/bundled.sh made.
mkdir -p "$work/released"
git archive fda7dc2:models/bundled | tar -x -C "$work/released"
[[ -s $work/renamed.conll ]] || python recipes/renamed.py "$data" 1 >"$work/renamed.conll"
exits=(--exits --exit-doubt 0.004 --exit-name-doubt 0.001 --exit-neighbours 3)

# First it learns to read capitals and to leave by its exits, on a broad mix of public gold.
train broad --base "$work/released" \
  "$gold"/{vlsp2016,vlsp2018,conll,finer_ord,news_tweets}.jsonl \
  "$data/worldwide/train" "$work/renamed.conll" \
  --share="$gold"/{vlsp2016.jsonl=0.35,vlsp2018.jsonl=0.3,conll.jsonl=0.25} \
  --share="$gold"/{finer_ord.jsonl=0.4,news_tweets.jsonl=0.5} \
  --share={"$data/worldwide/train=0.25","$work/renamed.conll=0.2"} \
  --dev="$gold"/{vlsp2018,conll}_dev.jsonl \
  --epochs 1 --learning-rate 1e-4 --batch-pieces 1024 --seed 1 "${exits[@]}"

# Then it learns today's names. They are few, so each epoch has them all, and a little of the rest.
train today --base "$work/broad" "$gold"/{vi,en}_today_train.jsonl recipes/written/{vi,en}.muc \
  "$gold"/{vlsp2018,conll}.jsonl "$data/worldwide/train" "$work/renamed.conll" \
  --share="$gold"/{vlsp2018,conll}.jsonl=0.12 --share=recipes/written/{vi,en}.muc=0.5 \
  --share={"$data/worldwide/train=0.04","$work/renamed.conll=0.04"} \
  --dev="$gold"/{vi_today,en_today,vlsp2018,conll}_dev.jsonl \
  --epochs 3 --learning-rate 1.2e-4 --batch-pieces 1024 --seed 2 --int8 "${exits[@]}"

# Last it learns the large model's answers, which are in recipes/taught, beside more of the gold.
train bundled --base "$work/today" "$gold"/{vi,en}_{taught,today}_train.jsonl recipes/written/{vi,en}.muc \
  "$gold"/{vlsp2018,conll}.jsonl "$data/worldwide/train" "$work/renamed.conll" \
  --share="$gold"/{vlsp2018.jsonl=0.4,conll.jsonl=0.4,vi_today_train.jsonl=0.4,en_today_train.jsonl=0.4} \
  --share={"$data/worldwide/train=0.03","$work/renamed.conll=0.06"} \
  --dev="$gold"/{vi_today,en_today,vlsp2018,conll}_dev.jsonl \
  --epochs 1 --learning-rate 8e-5 --batch-pieces 1024 --seed 3 --int8 "${exits[@]}"
