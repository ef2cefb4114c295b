import itertools

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nerbeam.models.neural.crf_layer import CrfLayer
from nerbeam.text.chains import Chain, forward_backward, viterbi
from nerbeam.text.records import Span
from nerbeam.text.tags import parse_tag, scheme_tags, spans_from_tags


def random_chain(rng):
    return Chain(rng.normal(size=(3, 3)), *rng.normal(size=(2, 3)))


def every_path(emissions, chain):
    paths = list(itertools.product(range(3), repeat=len(emissions)))
    scores = [
        chain.first[path[0]]
        + emissions[range(len(path)), path].sum()
        + sum(chain.moves[pair] for pair in itertools.pairwise(path))
        + chain.last[path[-1]]
        for path in paths
    ]
    return paths, np.array(scores)


@settings(max_examples=40)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 999))
def test_viterbi_and_marginals_match_brute_force(lengths, seed):
    rng = np.random.default_rng(seed)
    chain, sentences = random_chain(rng), [rng.normal(size=(each, 3)) for each in lengths]
    chain.moves[0, 2] = chain.first[1] = -np.inf
    best, marginals, moves = [], [], np.zeros((3, 3))
    for emissions in sentences:
        paths, scores = every_path(emissions, chain)
        best += paths[scores.argmax()]
        marginals.append(np.zeros_like(emissions))
        for path, chance in zip(paths, np.exp(scores) / np.exp(scores).sum(), strict=True):
            marginals[-1][range(len(path)), path] += chance
            for pair in itertools.pairwise(path):
                moves[pair] += chance
    assert viterbi(np.vstack(sentences), lengths, chain).tolist() == best
    ours = forward_backward(np.vstack(sentences), lengths, chain)
    np.testing.assert_allclose(ours[0], np.vstack(marginals), atol=1e-12)
    np.testing.assert_allclose(ours[1], moves, atol=1e-12)


@pytest.mark.parametrize("length", [1, 2, 5])
def test_the_crf_layer_matches_brute_force(length):
    rng = np.random.default_rng(length)
    chain, emissions = random_chain(rng), 3 * rng.normal(size=(length, 3))
    layer = CrfLayer(3).double()
    layer.load_state_dict({name: torch.tensor(each) for name, each in chain._asdict().items()})
    paths, scores = every_path(emissions, chain)
    batch = torch.tensor(emissions[None], requires_grad=True)
    partition = layer.log_partition(batch)
    assert partition.item() == pytest.approx(np.logaddexp.reduce(scores))
    losses = layer(batch.expand(len(paths), -1, -1), torch.tensor(paths))
    np.testing.assert_allclose(losses.detach(), partition.item() - scores, atol=1e-9)
    partition.backward()
    np.testing.assert_allclose(batch.grad[0], forward_backward(emissions, [length], chain)[0])


@pytest.mark.parametrize("roles", ["BIIB", "BIES", "BMES", "BIIS"])
def test_every_scheme_keeps_neighbouring_names_apart(roles):
    spans = [Span(0, 1, "A"), Span(1, 3, "A"), Span(3, 6, "A"), Span(7, 8, "B")]
    assert spans_from_tags(map(parse_tag, scheme_tags(spans, 9, roles))) == spans
