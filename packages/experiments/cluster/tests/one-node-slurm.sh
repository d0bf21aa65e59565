#!/usr/bin/env bash
# Runs a Slurm of one node in the working folder, until standard input closes. It must be the first process of new
# user, network, host name and process namespaces, so that nothing else can reach it and nothing of it lives on.
set -euo pipefail
plugins=$1

ip link set lo up
# With 127.0.0.1 alone, glibc tells Slurm that the machine has no IPv4.
ip address add 127.0.0.2/8 dev lo
# The daemons bind to the address of their host's name.
hostname localhost

mkdir state spool
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
# A requeued job waits for its credential to expire.
AuthInfo=socket=$PWD/munge.socket,cred_expire=5
PluginDir=$plugins
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=main Nodes=localhost Default=YES
PartitionName=urgent Nodes=localhost PriorityTier=2
END

# Debian's install would link each daemon to its plain name.
daemon() { command -v "$1-wlm" || command -v "$1"; }

mungekey --create --keyfile "$PWD/munge.key"
munged --force --socket "$PWD/munge.socket" --key-file "$PWD/munge.key" \
  --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" --log-file "$PWD/munge.log"
"$(daemon slurmctld)" -D &
"$(daemon slurmd)" -D -d "$(daemon slurmstepd)" &
cat >/dev/null
