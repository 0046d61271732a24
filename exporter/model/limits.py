"""Every bound on what the outside may hand us. docs/limits.md states them for users."""

MIB = 1024 * 1024

# etcd refuses objects above 1.5 MiB by default, and advises at most 10.
EVENT_BYTES = 16 * MIB
# A page of ordinary objects is a MiB or two. Past this, the list is asked for in smaller pages.
USUAL_PAGE_BYTES = 8 * MIB
# The smallest page is of five objects, and five of the largest that etcd should hold fit in this.
PAGE_BYTES = 64 * MIB
# Any tenant can put an operator's labels on a Pod or a workload. We read 1 kB of a real one.
LABELLED_OBJECT_BYTES = 8_192
# kubectl prints about 5 kB an object, so this holds 100,000 in one file.
DUMP_BYTES = 512 * MIB
# A must-gather of a large cluster unpacks to a few GiB, most of it logs, in some 50,000 files.
ARCHIVE_BYTES = 16_000 * MIB
ARCHIVE_MEMBERS = 500_000
# A ConfigMap, in which the chart puts them, holds no more.
RULES_BYTES = 1 * MIB
# Rounds of all the loops in one expression. CEL's library sets this.
RULE_STEPS = 10_000
# What a rule may allocate for one object. The catalog's need a few times the object's size.
RULE_BYTES = 128 * MIB
# The deepest real objects, CRDs with their schemas, stay under 100 levels.
NESTING = 200
# Hand-written YAML repeats a few blocks. Only a bomb repeats a million values.
YAML_ALIAS_VALUES = 1_000_000
# The largest KUDO plans have dozens of steps, and Gatekeeper runs dozens of replicas at most.
SERIES_PER_OBJECT = 2_000
# Watches of one kind that objects refer to. Past this, its namespaces or the cluster are watched.
REFERENCED_PLACES = 20
# Kubernetes names end at 253 characters. Plan and phase names have no bound of their own.
LABEL_CHARACTERS = 512
# Error text can hold a whole command's output.
DETAIL_CHARACTERS = 2_000
# Enough to show that an object flaps, and what it was before that.
CHANGES_PER_OBJECT = 10
# In each system. Someone who follows an alert's link should still find what became of its object.
GONE_OBJECTS = 1_000
# Lines a minute. A Gatekeeper rollout changes the state of every policy, twice.
LOGGED_CHANGES = 100
# The lines that wait while the log's reader stalls. A start with many kinds writes a few hundred.
QUEUED_LOG_LINES = 1_000
# An event is a few kB, so one that takes this long to arrive means a link that trickles.
EVENT_SECONDS = 10
# Between two watches there is a pause of a second, and at times a list.
UNWATCHED_SECONDS = 10
# A search is a few words, or a pasted error.
QUERY_CHARACTERS = 1_000
# Pages are made one at a time, and so are password checks. Those that wait hold a connection.
WAITING_REQUESTS = 10
# A few Prometheus servers, the probes and a room full of people.
CONNECTIONS = 100
# A request is a few hundred bytes, and the largest answer a few MiB.
REQUEST_BYTES = 32_768
REQUEST_SECONDS = 10
RESPONSE_SECONDS = 60
# Nearly two years of minutes.
REPORT_STEPS = 1_000_000

# Cloud login helpers answer in a second or two.
EXEC_PLUGIN_SECONDS = 20
