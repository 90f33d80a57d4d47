"""Options that several commands share."""

import argparse


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, metavar="N", help="processes to use (default: every core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")


def add_aligner_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=["default", "paper"], help="how to link sentences")
    parser.add_argument("--model", metavar="FILE", help="a model from `yasashii train`")
    parser.add_argument("--vectors", metavar="FILE", help="word vectors in gensim or word2vec format")
