"""The agent that keeps other users out, on a tiny Java server whose owner is not root."""

import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import mrlab
from mrlab.errors import HadoopUnavailableError
from mrlab.hadoop.local import agent, class_archive, users
from mrlab.hadoop.local import cluster as control
from mrlab.hadoop.local.jars import COMPILER, fetch_agent, fetch_compiler
from mrlab.hadoop.local.java import find_java
from mrlab.hadoop.local.state import GUARD
from mrlab.host.folders import write_files
from strangers import OWNER, STRANGER, answers, as_user, needs_root
from systems import only_on_linux

pytestmark = only_on_linux("a list of each connection's user")

# For each line of its standard input, it takes one connection and prints what that sent.
SERVER = b"""
import java.io.*;
import java.net.*;
import java.nio.channels.*;
public class Server {
  public static void main(String[] args) throws IOException {
    ServerSocket server =
        args[0].equals("channel") ? ServerSocketChannel.open().socket() : new ServerSocket();
    server.bind(new InetSocketAddress("127.0.0.1", 0), 500);
    System.out.println(server.getLocalPort());
    while (System.in.read() == '\\n') {
      Socket client;
      do client = server.accept(); while (client.isClosed());
      System.out.println((char) client.getInputStream().read());
      client.close();
    }
  }
}
"""
# It ends before the server accepts. Linux then lists its socket as root's, or not at all.
SEND_AND_LEAVE = """
for linger in [0, 1] * 50:
    with socket.create_connection(("127.0.0.1", given)) as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", linger, 0))
        connection.sendall(b"S")
"""
SEND_AND_WAIT = """
with socket.create_connection(given) as connection:
    connection.sendall(b"O")
    connection.recv(1)
"""


@pytest.fixture(scope="module")
def server_words():
    fetch_agent(), fetch_compiler()
    java = find_java().home / "bin/java"
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        write_files(Path(folder), {"Server.java": SERVER})
        compiler = [java, "-jar", COMPILER.path, "-16", "-nowarn", "Server.java"]
        subprocess.run(compiler, cwd=folder, check=True)
        patch.setattr(agent, "can_tell_users", lambda: True)
        patch.setattr(os, "geteuid", lambda: OWNER)
        options = agent.install_agent(Path(folder))
        patch.undo()
        for path in [folder, *Path(folder).iterdir()]:
            os.chown(path, OWNER, OWNER)
        yield [java, *options, "-cp", folder, "Server"]


@pytest.fixture(params=["channel", "socket"])
def server(request, server_words):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*server_words, request.param], user=OWNER, cwd="/", **pipes) as process:
        process.port = int(process.stdout.readline())
        yield process
        process.kill()


@needs_root
@pytest.mark.slow
def test_only_the_owner_and_root_are_heard(server):
    as_user(STRANGER, SEND_AND_LEAVE, server.port)
    hosts = ["127.0.0.1", *["::ffff:127.0.0.1"] * Path("/proc/net/tcp6").exists()]
    for user in (OWNER, 0):
        for host in hosts:
            server.stdin.write(b"\n")
            assert answers(STRANGER, [server.port], "S") == [""]
            as_user(user, SEND_AND_WAIT, [host, server.port])
            assert server.stdout.readline() == b"O\n"


@pytest.fixture
def unreadable_tables(server_words):
    guard = Path(server_words[-2], GUARD)
    rules = guard.read_text()
    guard.write_text(rules.replace("/proc/net/", "/proc/absent/"))
    yield
    guard.write_text(rules)


@needs_root
@pytest.mark.slow
def test_no_one_is_heard_when_the_user_cannot_be_looked_up(unreadable_tables, server):
    server.stdin.write(b"\n")
    assert answers(OWNER, [server.port], "O") == [""]
    server.kill()
    assert server.stdout.read() == b""


@pytest.mark.slow
def test_the_rules_apply_to_archived_classes(tmp_path):
    fetch_agent()
    boot, *options = agent.install_agent(tmp_path, "probe.btm")
    probe, archive = [*options, "sun.security.tools.keytool.Main"], "-XX:SharedArchiveFile=all.jsa"

    def java(*words):
        words = [find_java().home / "bin/java", "-XX:+UseSerialGC", boot, *words]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, check=True).stdout

    java("-XX:DumpLoadedClassList=noted", *probe)
    (tmp_path / "saved").write_text(class_archive.classes_to_save((tmp_path / "noted").read_text()))
    java("-Xshare:dump", "-XX:SharedClassListFile=saved", archive)
    assert java("-Xshare:on", archive, *probe).endswith(b"owner true\nno other true\n")


@pytest.fixture
def new_user(tmp_path, monkeypatch):
    monkeypatch.setenv("MRLAB_DATA", str(tmp_path / "data"))
    for name in ("MRLAB_SINGLE_USER", "MRLAB_HADOOP"):
        monkeypatch.delenv(name, raising=False)
    agent.require_agent.cache_clear()
    yield
    agent.require_agent.cache_clear()


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["loopback.btm", "owner.btm"])
def test_a_java_on_which_a_rule_does_not_apply_starts_no_daemon(
    new_user, tmp_path, monkeypatch, lost
):
    rules = {file.name: file.read_bytes() for file in agent.RULES.iterdir()}
    rules[lost] = rules[lost].replace(b"ServerSocketChannelImpl", b"RenamedInALaterJava")
    write_files(tmp_path / "rules", rules)
    monkeypatch.setattr(agent, "RULES", tmp_path / "rules")
    monkeypatch.setattr(control, "_new_cluster", lambda *_: pytest.fail("it went on"))
    with pytest.raises(HadoopUnavailableError, match="can't keep other users out.*MRLAB_JAVA"):
        mrlab.hadoop.start()


@pytest.fixture(params=["macOS", "WSL 1"])
def no_list(request, new_user, tmp_path, monkeypatch):
    if request.param == "WSL 1":
        write_files(tmp_path / "proc", {"net/tcp": b"  sl  local_address rem_address   st\n"})
    monkeypatch.setattr(users, "PROC", tmp_path / "proc")


def test_with_no_list_and_no_one_to_ask_it_says_how_to_answer(no_list, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("yes\n"))  # a job's data
    with pytest.raises(HadoopUnavailableError, match="MRLAB_SINGLE_USER") as refusal:
        agent.write_rules(tmp_path)
    assert sys.stdin.read() == "yes\n"
    monkeypatch.setenv("MRLAB_SINGLE_USER", "1")
    agent.write_rules(tmp_path)
    monkeypatch.delenv("MRLAB_SINGLE_USER")
    assert f"write yes in the file {tmp_path}/data/single-user.txt" in str(refusal.value)
    write_files(tmp_path, {"data/single-user.txt": b"Yes\n"})
    agent.write_rules(tmp_path)


@pytest.mark.parametrize(
    ("typed", "outcomes"),
    [(["Yes"], [True, True]), (["no"], [False, False]), (["", "是"], [False, True, True])],
)
def test_a_clear_answer_is_remembered(no_list, tmp_path, monkeypatch, typed, outcomes):
    left = list(typed)
    monkeypatch.setattr("builtins.input", lambda _: left.pop(0))

    def goes_on():
        try:
            agent.write_rules(tmp_path)
        except HadoopUnavailableError:
            return False
        return True

    assert [goes_on() for _ in outcomes] == outcomes and not left


def test_a_terminal_is_asked_and_its_standard_output_stays_clean(new_user):
    script = "from mrlab.hadoop.local.users import *; require_alone('')"
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"yes\n")
    done = subprocess.run([sys.executable, "-c", script], stdin=terminal, capture_output=True)
    os.close(keyboard), os.close(terminal)
    assert (done.returncode, done.stdout) == (0, b"") and b"only user?" in done.stderr


def test_a_container_that_shows_every_outsider_as_us_cannot_tell(tmp_path, monkeypatch):
    (tmp_path / "net").symlink_to("/proc/net")
    monkeypatch.setattr(users, "PROC", tmp_path)
    write_files(tmp_path, {"self/uid_map": b"0 1000 1\n"})
    for outsiders, can_tell in [(os.geteuid() + 1, True), (os.geteuid(), False)]:
        write_files(tmp_path, {"sys/kernel/overflowuid": json.dumps(outsiders).encode()})
        assert users.can_tell_users() == can_tell
