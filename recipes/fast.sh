#!/usr/bin/env bash
# Trains the fast model. Usage: recipes/fast.sh DATA WORK, in the root of a clone.
# It writes WORK/tuned and WORK/fast, and resumes if it is run again.
# models/fast/README.md lists the corpora that DATA must hold.
set -euo pipefail
data=${1:?the folder of corpora} work=${2:?a folder to work in}

# glibc would hand each batch's memory back to the system, and fault it in again for the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000

# The model-labelled recent news, and the recent news without those articles.
[[ -d $work/gold ]] || python -m benchmarks.labelled gold "$data" "$work/gold"
[[ -d $work/rest ]] || python -m benchmarks.labelled rest "$data" "$work/rest"

# Every fourth article of the two public dev sets is held out. The others are trained on.
mkdir -p "$work"/{held,spare}/vlsp
count=0
for file in $(LC_ALL=C ls "$data"/vlsp2018/dev/*/*.muc); do
  ((++count % 4)) && part=spare || part=held
  cp -f "$file" "$work/$part/vlsp/$count.muc"
done
awk -v work="$work" '/^-DOCSTART-/ { count++ }
  { print >(work (count % 4 ? "/spare" : "/held") "/conll.conll") }' "$data/conll2003/eng.testa"

# Usage: NAME [MORE GOLD] FLAGS. The model-labelled sentences are few, so each epoch has them twice.
student() {
  [[ -f $work/$1/nerbeam.json ]] || nerbeam train --output "$work/$1" \
    "$data/vlsp2018/train" "$data/conll2003/eng.train" "$data/worldwide/train" \
    "$work"/spare/{vlsp,conll.conll} \
    recipes/written/{vi,en}.muc{,} "$work/gold/vi_names_train.jsonl"{,} "${@:2}" \
    --dev="$work"/{gold/vi_names_dev.jsonl,held/vlsp,held/conll.conll} \
    --map-label={NORP=MISC,Product=MISC,Facility=LOC,Date=O,Money=O} \
    --context-pieces 128 --relabel-below 0.9 --augment --int8 --seed 0
}

# The teacher is the first release's model, tuned to read capitals and recent names.
mkdir -p "$work/released"
git archive fda7dc2:models/bundled | tar -x -C "$work/released"
python recipes/renamed.py "$data" 3 >"$work/renamed.conll"

student tuned "$work/renamed.conll" --base "$work/released" \
  --share="$work"/{renamed.conll=0.08,gold/vi_names_train.jsonl=0.7} \
  --share="$data"/{vlsp2018/train=0.5,conll2003/eng.train=0.5,worldwide/train=0.3} \
  --epochs 3 --learning-rate 8e-5 --batch-pieces 1536 --capitals \
  --exits --exit-doubt 0.005 --exit-name-doubt 0.002 --exit-neighbours 2

mkdir -p "$work/text"
awk 'NR % 12 == 0' "$work"/rest/vi_articles_* >"$work/text/vi_articles.jsonl"
awk 'NR % 14 == 0' "$work"/rest/vi_headlines_* >"$work/text/vi_headlines.jsonl"
awk 'NR % 40 == 0' "$work"/rest/en_articles_* >"$work/text/en_articles.jsonl"

student fast --base "$work/tuned" --teacher "$work/tuned" --unlabelled "$work/text" \
  --share "$work/text=0.5" --share "$data/worldwide/train=0.5" \
  --layers 3 --vocabulary-size 9400 --epochs 2 --learning-rate 4e-4 --batch-pieces 2048 \
  --exit-doubt 0.02 --exit-name-doubt 0.01 --exit-neighbours 1
