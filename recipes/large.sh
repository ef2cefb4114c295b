#!/usr/bin/env bash
# Trains the two adapters as WORK/open and WORK/large. Usage: recipes/large.sh DATA WORK
source "$(dirname "$0")/common.sh"

# These stages see only our own labels, our own text and a corpus under CC BY.
train english --adapter --base FacebookAI/xlm-roberta-large@c23d21b0620b635a76227c604d44e43a9f0ee389 \
  --layers 20 "$gold"/{en_today_train,news_tweets}.jsonl recipes/written/{vi,en}.muc \
  --share="$gold/news_tweets.jsonl=0.4" --epochs 1 --batch-pieces 512 --seed 1

train open --adapter --base "$work/english" "$gold"/{vi,en}_today_train.jsonl recipes/written/vi.muc \
  --share={"$gold/en_today_train.jsonl=0.4",recipes/written/vi.muc=0.4} \
  --dev="$gold"/{vi,en}_today_dev.jsonl --epochs 1 --batch-pieces 512 --seed 2

# The large model goes on from there, with the public gold too.
train large --adapter --base "$work/open" "$gold"/{vlsp2018,vlsp2016,conll}.jsonl \
  "$data/worldwide/train" "$gold"/{vi,en}_today_train.jsonl \
  --share="$gold"/{vlsp2018.jsonl=0.075,vlsp2016.jsonl=0.02,conll.jsonl=0.13} \
  --share="$data/worldwide/train=0.012" --share="$gold"/{vi_today_train.jsonl=0.3,en_today_train.jsonl=0.15} \
  --dev="$gold"/{vi_today_dev,en_today_dev,vlsp2018_few,conll_few}.jsonl \
  --epochs 1 --learning-rate 4e-4 --batch-pieces 512 --seed 3
