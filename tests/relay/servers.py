"""A real sshd and a real Mosquitto on loopback, with throwaway keys and nothing of the machine's own configuration."""

import getpass
import os
import subprocess

import psutil

from tests.relay.machines import documented, end
from tests.support.machine import eventually, free_port, is_listening, missing, program

PASSWORDS = {"laptop": "made-up-laptop-pass", "lobby": "made-up-lobby-pass"}


def run(*command):
    subprocess.run([program(command[0]), *map(str, command[1:])], check=True, capture_output=True)


def in_namespaces(flags, preparation):
    """A prefix that runs a command in new namespaces, after a line of shell."""
    unshare = [program("unshare"), *flags, *([] if os.getuid() == 0 else ["--map-root-user"])]
    prefix = [*unshare, "sh", "-ec", f'{preparation}; exec "$@"', "sh"]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        missing("the right to create namespaces")
    return prefix


class Sshd:
    """Makes `ssh devbox` at the desk log in to the remote's scratch home."""

    def __init__(self, machines, desk, remote, extra=""):
        self._machines, self.port = machines, free_port()
        self._folder = folder = machines.home / "ssh"
        folder.mkdir()
        for key in ("host", "user"):
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", folder / key)
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
            "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n"
            f"PrintLastLog no\nPrintMotd no\nSetEnv HOME={remote.home}\n{extra}\n"
        )
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"Host *\nHostName 127.0.0.1\nPort {self.port}\nUser {getpass.getuser()}\nIdentityFile {folder}/user\n"
            f"IdentitiesOnly yes\nBatchMode yes\nUserKnownHostsFile {folder}/known_hosts\nGlobalKnownHostsFile none\n"
        )
        # ssh finds ~/.ssh through the password database, whatever HOME says.
        (folder / "ssh").write_text(f'#!/bin/sh\nexec {program("ssh")} -F {folder}/config "$@"\n')
        (folder / "ssh").chmod(0o755)
        desk.env["PATH"] = f"{folder}:{desk.env['PATH']}"
        self.start()

    def start(self):
        prefix = []
        if os.getuid() == 0 and not os.path.isdir("/run/sshd"):  # Which sshd insists on, as root
            prefix = in_namespaces(["--mount"], "mount -t tmpfs -o size=1m,mode=755 none /run; mkdir /run/sshd")
        command = program("sshd"), "-D", "-e", "-f", self._folder / "sshd_config"
        self._process = self._machines.spawn(*prefix, *command, log="sshd.log")
        eventually(lambda: is_listening(self.port))

    def stop(self):
        """With its logins, as when the network goes."""
        logins = psutil.Process(self._process.pid).children()
        end(self._process)
        for login in logins:
            for process in (*login.children(), login):
                if process.is_running():
                    process.terminate()
        psutil.wait_procs(logins, 0.5)


class Mosquitto:
    """With the manual's configuration, moved into the scratch folder and onto loopback."""

    def __init__(self, machines):
        self._machines, self.port = machines, free_port()
        self.url = f"mqtts://localhost:{self.port}"
        self._folder = folder = machines.home / "mosquitto"
        (folder / "certs").mkdir(parents=True)
        self.ca_file = folder / "ca.crt"
        new = "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", 2
        authority = "-subj", "/CN=Test CA", "-addext", "keyUsage=keyCertSign"
        run(*new, *authority, "-keyout", folder / "ca.key", "-out", self.ca_file)
        run(
            *new, "-subj", "/CN=broker", "-CA", self.ca_file, "-CAkey", folder / "ca.key",
            "-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE",
            "-keyout", folder / "certs/broker.key", "-out", folder / "certs/broker.crt",
        )  # fmt: skip
        (folder / "passwords").touch(0o600)
        for user, password in PASSWORDS.items():
            run("mosquitto_passwd", "-b", folder / "passwords", user, password)
        (folder / "acl").write_text(documented("# /etc/mosquitto/acl"))
        settings = documented("# /etc/mosquitto/conf.d/narrator.conf").replace("/etc/mosquitto", str(folder))
        settings = settings.replace("listener 8883", f"listener {self.port} 127.0.0.1")
        (folder / "conf").write_text(f"{settings}persistence_location {folder}/\nuser {getpass.getuser()}\n")
        self.start()

    def start(self):
        self._process = self._machines.spawn(program("mosquitto"), "-c", self._folder / "conf", log="mosquitto.log")
        eventually(lambda: is_listening(self.port))

    def stop(self):
        end(self._process)

    def join(self, machine, user):
        (machine.home / "team-ca.crt").write_bytes(self.ca_file.read_bytes())
        recipe = documented("# On every machine, with its own user name").replace("laptop", user)
        machine.shell(recipe.replace("mqtts://broker.example.com:8883", self.url), input=PASSWORDS[user] + "\n")
        return machine

    def client_options(self, user):
        """For paho's `publish` helpers."""
        return {
            "hostname": "localhost",
            "port": self.port,
            "auth": {"username": user, "password": PASSWORDS[user]},
            "tls": {"ca_certs": str(self.ca_file)},
        }
