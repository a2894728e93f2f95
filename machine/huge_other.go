//go:build !linux

package machine

func preferHugePages([]int64) {}
