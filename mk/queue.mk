.PHONY: demo-queue soak-queue soak-queue-faults soak-queue-rate soak-queue-scale

soak:: soak-queue

test-tools:: toolchain
	@scripts/nats.sh

# A server and three virtual desktops share a batch.
demo-queue: build
	@scripts/setup.sh desktop
	@scripts/nats.sh
	@scripts/demo-queue.sh

soak-queue: soak-queue-faults soak-queue-rate soak-queue-scale
	go test -count=1 -timeout 1h -run OnNATS ./internal/queue ./internal/batch -seeds 200

soak-test = go test -tags '$(TAGS) soak' -count=1 -timeout 90m -v $(2) -run $(1) ./internal/e2e $(SOAK_FLAGS)

# 1,000 rows on four desktops through kills, a freeze, a partition and two kills of the server. It needs root.
soak-queue-faults: assets test-tools
	@bash -c '. scripts/lib.sh && apt_install iproute2'
	$(call soak-test,SoakQueueFaults,-exec 'unshare --net --mount')

# Four desktops beside one, with a program that takes a second a row.
soak-queue-rate: assets test-tools
	$(call soak-test,SoakQueueRate)

# 100,000 rows through 50 workers that need no window, and what the queue adds to a row.
soak-queue-scale: assets test-tools
	$(call soak-test,SoakQueueScale)
