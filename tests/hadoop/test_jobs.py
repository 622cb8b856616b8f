"""Jobs that fail, never end or lose their client."""

from dataclasses import replace

import pytest
import requests

import mrlab
from hadoop_helpers import ENDLESS, hdfs_of, interrupt, processes, running_job, wait_for
from mrlab.errors import JobError
from mrlab.hadoop.local.rest import Rest
from mrlab.hadoop.local.runaway_jobs import Guards
from mrlab.hadoop.local.state import RUNS

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]
CONTAINERS = {"mapreduce.job.ubertask.enable": False}
FAULTY = {
    "mapper": "def mapper(self, _, line): yield line, 1 / int(line)",
    "reducer": """
        def mapper(self, _, line): yield line, 1
        def reducer(self, key, _): yield key, 1 / int(key)
        """,
}


@pytest.mark.parametrize(("phase", "jobconf"), [("mapper", {}), ("reducer", CONTAINERS)])
def test_an_error_reads_as_it_does_in_the_simulator(job, phase, jobconf):
    messages, numbers = [], mrlab.lines("1\n2\n3\n4\n0\n6", name="数 [1].txt")
    for engine in ("sim", "hadoop"):
        with pytest.raises(JobError, match=f"(?s)The {phase} .*ZeroDivisionError") as error:
            mrlab.run(job(FAULTY[phase]), numbers, engine=engine, jobconf=jobconf)
        messages.append(str(error.value))
    assert messages[1].startswith(messages[0] + "\n(job_")
    assert ("数 [1].txt, line 5" if phase == "mapper" else "on the key '0'") in messages[1]


def test_containers_retry_a_task_and_leave_logs_and_history(job, cluster):
    flaky = job("""
        def mapper(self, _, line):
            assert not os.environ["mapreduce_task_attempt_id"].endswith("_0"), "first try"
            yield line, 1
        def reducer(self, key, counts): yield key, sum(counts)
        """)
    jobconf = CONTAINERS | {"mapreduce.map.maxattempts": 2, "mapreduce.job.maps": 1}
    result = mrlab.run(flaky, mrlab.lines("a\na"), engine="hadoop", jobconf=jobconf)
    assert result.pairs == [("a", 2)]
    assert result.counters["Job Counters "]["Failed map tasks"] == 1
    assert "first try" in mrlab.hadoop.logs(result)
    url = f"http://{cluster.address('history web')}/ws/v1/history/mapreduce/jobs/"
    page = wait_for(lambda: requests.get(url + result.job_ids[0], proxies={"http": ""}))
    assert page.json()["job"]["state"] == "SUCCEEDED"


def assert_nothing_is_left(cluster):
    rest = Rest(cluster)
    wait_for(lambda: not rest.applications() and not processes(cluster, "--mapper"))
    wait_for(lambda: not hdfs_of(cluster).ls(RUNS))


def test_sockets_are_on_loopback_and_an_interrupt_ends_the_job(job, cluster):
    with running_job(cluster, job(ENDLESS)) as client:
        # A process that the master is just starting still has the master's command.
        found = processes(cluster, "MRAppMaster")
        [master] = [each for each in found if each.is_running() and each.parent() not in found]
        assert sum(c.status == "LISTEN" for c in master.net_connections()) == 3
        assert {c.laddr.ip for p in cluster.processes() for c in p.net_connections()} == {
            "127.0.0.1"
        }
        interrupt(client)
    assert_nothing_is_left(cluster)


def test_a_job_ends_when_its_client_is_killed(job, cluster):
    with running_job(cluster, job(ENDLESS)) as client:
        client.kill()
    assert_nothing_is_left(cluster)


def test_an_endless_mapper_meets_the_time_limit(job, cluster):
    with running_job(cluster, job(ENDLESS)) as client:
        Guards(Rest(replace(cluster, job_minutes=0.01))).patrol()
        assert "Is a loop endless?" in client.communicate()[1]
    assert_nothing_is_left(cluster)


def test_endless_output_is_stopped(job, cluster):
    guards = Guards(Rest(cluster), most_output_mb=20)
    flood = job("def mapper(self, _, line):\n    while True: yield 'x' * 1000, 1")
    with running_job(cluster, flood) as client:
        wait_for(lambda: not guards.patrol())
        assert "Does it yield without end?" in client.communicate()[1]
    assert_nothing_is_left(cluster)


def test_an_endless_log_is_stopped_and_removed(job, cluster):
    flood = job("def mapper(self, _, line):\n    while True: print('x' * 9999, file=sys.stderr)")
    with pytest.raises(JobError, match="over 100 MB to standard error") as error:
        mrlab.run(flood, mrlab.lines("a"), engine="hadoop")
    application = "application" + str(error.value).partition("(job")[2].partition(",")[0]
    assert sum(log.stat().st_size for log in Rest(cluster).log_files(application)) < 10**6
    assert_nothing_is_left(cluster)
