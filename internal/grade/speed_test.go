package grade

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pram/internal/exercise"
	"pram/lang/diag"
	"pram/lang/ir"
)

// BenchmarkClass grades 500 submissions of prefix_sums, from loading the exercise on. Its ratio
// divides that time by the engine's own for the same runs on one core, over the number of cores.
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
	var grading, engine time.Duration
	for b.Loop() {
		start := time.Now()
		gradeAll(b, shipped(b, "prefix_sums"), texts...)
		grading += time.Since(start)
		engine += engineTime(b, suite, programs)
	}
	b.ReportMetric(grading.Seconds()/float64(b.N), "grading-s")
	b.ReportMetric(grading.Seconds()*float64(runtime.GOMAXPROCS(0))/engine.Seconds(), "ratio")
}

func engineTime(b *testing.B, suite *Suite, programs []*ir.Program) time.Duration {
	b.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // or the collector would borrow the idle cores
	start := time.Now()
	for _, program := range programs {
		for _, test := range suite.cases {
			for _, c := range test {
				_, err := c.Job(program).Run(b.Context())
				require.NoError(b, err)
			}
		}
	}
	return time.Since(start)
}
