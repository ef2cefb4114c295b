#!/usr/bin/env bash
# Trains the bundled model. Usage: recipes/bundled.sh DATA OUTPUT
# models/bundled/README.md lists the corpora that DATA must hold.
set -euo pipefail
data=${1:?the folder of corpora} output=${2:?the model folder to write}
first="${output%/}-first-stage"

# glibc would hand each batch's memory back to the system, and fault it in again for the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000

train() {
  nerbeam train --arch transformer \
    "$data/vlsp2018/train" "$data/vlsp2016/train" "$data/conll2003/eng.train" "$data/worldwide/train" \
    --dev "$data/vlsp2018/dev" --dev "$data/conll2003/eng.testa" \
    --map-label NORP=MISC --map-label Product=MISC --map-label Facility=LOC \
    --map-label Date=O --map-label Money=O \
    --batch-pieces 1024 --context-pieces 128 --augment --relabel-below 0.9 --int8 "$@"
}

[[ -f $first/nerbeam.json ]] || train --output "$first" \
  --base sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 \
  --share "$data/vlsp2016/train=0.5" --share "$data/worldwide/train=0.5" \
  --epochs 3 --learning-rate 1.8e-4 --seed 0 --vocabulary-size 23500 --vocabulary-text "$data/news"

train --output "$output" --base "$first" \
  --share "$data/vlsp2016/train=0.3" --share "$data/worldwide/train=0.6" \
  --epochs 4 --learning-rate 1.4e-4 --seed 1
