#!/usr/bin/env bash
# Trains the bundled model. Usage: recipes/bundled.sh DATA OUTPUT
# models/bundled/README.md lists the corpora that DATA must hold.
set -euo pipefail
data=${1:?the folder of corpora} output=${2:?the model folder to write}

# glibc would hand each batch's memory back to the system, and fault it in again for the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000

exec nerbeam train --arch transformer --output "$output" \
  "$data/vlsp2018/train" "$data/vlsp2016/train" "$data/conll2003/eng.train" "$data/worldwide/train" \
  --share "$data/vlsp2016/train=0.5" --share "$data/worldwide/train=0.5" \
  --dev "$data/vlsp2018/dev" --dev "$data/conll2003/eng.testa" \
  --map-label NORP=MISC --map-label Product=MISC --map-label Facility=LOC \
  --map-label Date=O --map-label Money=O \
  --base sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 \
  --epochs 3 --learning-rate 1.8e-4 --batch-pieces 1024 --context-pieces 128 --augment --seed 0 \
  --relabel-below 0.9 --vocabulary-size 23500 --vocabulary-text "$data/news" --int8
