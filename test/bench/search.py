"""numpy's side of search.ts. For each line "DIMENSIONS" on standard input, times one matrix product."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

folder = Path(sys.argv[1])
blas = threadpool_info()[0]
kernel = f"numpy {np.__version__}, {blas['internal_api']} {blas.get('architecture')}, {blas['num_threads']} threads"

for line in sys.stdin:
    queries, pool = (np.fromfile(folder / name, np.float32).reshape(-1, int(line)) for name in ("queries", "pool"))
    # Its best form: the result's memory is there, and has been touched, before the clock starts.
    products = np.ones((len(queries), len(pool)), np.float32)
    start = time.perf_counter()
    np.matmul(queries, pool.T, out=products)
    multiplied = time.perf_counter()
    best = products.argmax(axis=1)
    end = time.perf_counter()
    # And as it is usually written, which allocates the result.
    queries @ pool.T
    times = {"product": multiplied - start, "search": end - start, "plain": time.perf_counter() - end}
    print(json.dumps({"kernel": kernel, **times, "best": best.tolist()}), flush=True)
