"""Runs the job described by a JSON file on a local Spark, and writes each query's timing beside it."""

import json
import os
import re
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

job_path = Path(sys.argv[1])
job = json.loads(job_path.read_text(encoding="utf-8"))

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
spark = (
    SparkSession.builder.master("local[*]")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "4g")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .config("spark.local.dir", str(job_path.parent / "spark-local"))
    .config("spark.sql.warehouse.dir", str(job_path.parent / "spark-warehouse"))
    .config("spark.log.level", "ERROR")
    .getOrCreate()
)
try:
    for statement in job["setup"]:
        spark.sql(statement)
    results = []
    for query in job["queries"]:
        table = spark.sql(query["sql"])
        plan = table._jdf.queryExecution().executedPlan().toString()
        started = time.perf_counter()
        table.write.format(query["format"]).options(**query.get("options", {})).save(query["out"])
        results.append(
            {
                "seconds": time.perf_counter() - started,
                "shuffles": len(re.findall(r"\bExchange ", plan)),
                "scans": len(re.findall(r"\bFileScan ", plan)),
            }
        )
    job_path.with_suffix(".out").write_text(json.dumps({"version": spark.version, "results": results}))
finally:
    spark.stop()
