//go:build unix

package grade

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/lang/ir"
)

// BenchmarkClass grades 500 submissions of prefix_sums, from loading the exercise on. Its ratio
// divides that time by the engine's own for the same runs on one core, over the number of cores.
// Other programs distort that, so cpu-ratio compares the processor time of the two.
func BenchmarkClass(b *testing.B) {
	const students = 500
	suite := shipped(b, "prefix_sums")
	samples := append(suite.Samples("right"), exercise.ReferenceFile, "wrong/doubling.pram")
	texts, programs := make([]string, students), make([]*ir.Program, students)
	for k := range students {
		file, err := suite.File(samples[k%len(samples)])
		require.NoError(b, err)
		texts[k] = fmt.Sprintf("# student%d\n%s", k, file.Text)
		programs[k], err = exercise.Compile(diag.NewFile(file.Name, texts[k]))
		require.NoError(b, err)
	}
	for b.Loop() {
		grading, gradingCPU := timed(b, func() { gradeAll(b, shipped(b, "prefix_sums"), texts...) })
		engine, engineCPU := timed(b, func() { runAll(b, suite, programs) })
		b.ReportMetric(grading, "grading-s")
		b.ReportMetric(grading*float64(runtime.GOMAXPROCS(0))/engine, "x-engine")
		b.ReportMetric(gradingCPU/engineCPU, "cpu-ratio")
	}
}

func runAll(b *testing.B, suite *Suite, programs []*ir.Program) {
	b.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // or the collector would borrow the idle cores
	for _, program := range programs {
		for _, test := range suite.cases {
			for _, c := range test {
				_, err := c.Job(program).Run(b.Context())
				require.NoError(b, err)
			}
		}
	}
}

func timed(b *testing.B, task func()) (seconds, cpuSeconds float64) {
	b.Helper()
	cpu := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start, used := time.Now(), cpu()
	task()
	return time.Since(start).Seconds(), (cpu() - used).Seconds()
}
