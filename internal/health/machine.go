package health

import (
	"errors"
	"net"
	"os"

	"deskbot/internal/lang"
)

const (
	lowDisk   = 500 << 20
	lowMemory = 300 << 20
)

func gigabytes(bytes uint64) float64 { return float64(bytes) / (1 << 30) }

func checkPort(listen, serving string) Finding {
	t := topic("port", lang.Textf("Port"))
	switch {
	case serving != "":
		return t.Fine(lang.Textf("serving at %s", serving))
	case listen == "":
		return t.Fine(lang.Textf("none is named, so a free one is taken"))
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return t.Warn(lang.OfError(err), Problem{
			Effect: lang.Textf("`deskbot serve` cannot start, though it may be running already"),
			Fix:    lang.Textf("end the program that has the port, or change serve.listen"),
		})
	}
	defer listener.Close()
	return t.Fine(lang.Textf("%s is free", listen))
}

func checkDisk(home string) Finding {
	t, problem := topic("disk", lang.Textf("Disk")), Problem{
		Effect: lang.Textf("nothing is performed once the journal cannot be written"),
		Fix:    lang.Textf("free some space, lower logs.max_mb, or set DESKBOT_HOME to another folder"),
	}
	free, err := freeDisk(home)
	if err == nil {
		err = tryWriting(home)
	}
	detail := lang.Textf("%.1f GB free in %s", gigabytes(free), home)
	switch {
	case err != nil:
		return t.Fail(lang.OfError(err), problem)
	case free < lowDisk:
		return t.Warn(detail, problem)
	}
	return t.Fine(detail)
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return err
	}
	_, err = file.WriteString("deskbot")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func checkMemory() Finding {
	t := topic("memory", lang.Textf("Memory"))
	free, err := freeMemory()
	if err != nil {
		return t.Fine(lang.Textf("not measured: %v", err))
	}
	detail := lang.Textf("%.1f GB available", gigabytes(free))
	if free < lowMemory {
		return t.Warn(detail, Problem{
			Effect: lang.Textf("reading the screen may be slow"),
			Fix:    lang.Textf("close programs that you do not need"),
		})
	}
	return t.Fine(detail)
}
