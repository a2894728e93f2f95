package machine

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// allLabels is how many labels the first processor holds. Each processor deals its labels out to
// its children, so labels follow processor order until they run out.
const allLabels = 1 << 60

// identity is what a processor inherits from its parent.
type identity struct {
	place        Place
	order, width int64
}

// deal returns the identity of the j-th of k children.
func (m *Machine) deal(parent identity, j, k int64) identity {
	width := parent.width / k
	child := identity{order: parent.order + j*width, width: width}
	if m.Layout != nil {
		child.place = m.Layout.Deal(parent.place, j, k)
	}
	return child
}

func (m *Machine) identity(p processor) identity {
	return m.within(identity{Place(p.word(code.Place)), p.word(code.Order), p.word(code.Width)}, p.stmt.Context)
}

// label is the first label of a processor's identity.
func (m *Machine) label(p processor) int64 {
	if inArm(p.stmt.Context) {
		return m.identity(p).order
	}
	return p.word(code.Order)
}

func (m *Machine) within(frame identity, c *code.Context) identity {
	if c == nil {
		return frame
	}
	if frame = m.within(frame, c.Up); c.Arms == 0 {
		return frame
	}
	return m.deal(frame, c.Arm, c.Arms)
}

// isOneTeam reports whether the batch's processors are rows of one team, whose order is theirs.
func (b *batch) isOneTeam() bool {
	block := b.jobs[0].page.block
	return !block.packed() && b.jobs[len(b.jobs)-1].page.block == block || b.active == 1
}

// jobsInOrder reports whether the jobs' lanes, one after another, are in processor order.
func (b *batch) jobsInOrder() bool { return b.groups == 1 && b.isOneTeam() }

// writesInOrder reports whether the writes to each array are logged in processor order.
func (b *batch) writesInOrder() bool {
	return b.jobsInOrder() && !slices.ContainsFunc(b.writes, func(r *record) bool {
		return len(r.Later) > 0 && slices.ContainsFunc(r.job.records, func(other record) bool {
			return other.Write && other.Access != r.Access && other.array == r.array
		})
	})
}

// ranksOf returns the positions in processor order of some lanes of a job.
func (m *Machine) ranksOf(j *job, l *lanes, ranks []int32) []int32 {
	t := &m.batch
	ranks = slices.Grow(ranks[:0], l.n)[:l.n]
	if l.n == j.n || j.rows == nil && l.rows == nil {
		for k, first := 0, j.before+l.first-j.first; k < len(ranks); k++ {
			ranks[k] = int32(first + k)
		}
	} else {
		position := 0
		for k := range ranks {
			for j.row(position) < l.row(k) {
				position++
			}
			ranks[k] = int32(j.before + position)
		}
	}
	if t.jobsInOrder() {
		return ranks
	}
	m.ranking.Lock() // a listener may ask from several goroutines
	if len(t.ranks) == 0 {
		m.rank()
	}
	m.ranking.Unlock()
	for k, position := range ranks {
		ranks[k] = t.ranks[position]
	}
	return ranks
}

// affordRanks fails unless there is room to rank the batch, and for some more bytes per processor.
func (m *Machine) affordRanks(more int64) *diag.Error {
	const few, rankBytes, sortBytes = 1 << 16, 4, 2*int64(unsafe.Sizeof(labelledLane{})) + 8
	t := &m.batch
	if t.active < few || t.jobsInOrder() && more == 0 {
		return nil
	}
	m.listJobs()
	if more += rankBytes; !t.rowsInOrder() && m.separateJobs() == nil {
		more += sortBytes
	}
	return m.memory.afford(more * int64(t.active))
}

// rowsInOrder reports whether the batch's processors are in the order of their rows.
func (b *batch) rowsInOrder() bool {
	return b.isOneTeam() && !slices.ContainsFunc(b.jobs, func(j job) bool { return inArm(j.stmt().Context) })
}

// separateJobs returns the jobs in processor order, if each one's processors follow one another.
func (m *Machine) separateJobs() []*job {
	var jobs []*job
	for i := range m.batch.jobs {
		j := &m.batch.jobs[i]
		if j.page.block.packed() && j.n > 1 || !m.labelled || m.tuning.plain {
			return nil
		}
		jobs = append(jobs, j)
	}
	label := func(j *job, k int) int64 { return m.label(j.processor(j.row(k))) }
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(label(a, 0), label(b, 0)) })
	for i := 1; i < len(jobs); i++ {
		if label(jobs[i-1], jobs[i-1].n-1) >= label(jobs[i], 0) {
			return nil
		}
	}
	return jobs
}

// rank puts the batch's processors in order.
func (m *Machine) rank() {
	t := &m.batch
	t.ranks = slices.Grow(t.ranks, t.active)[:t.active]
	m.effort += 12 * int64(t.active)
	if t.rowsInOrder() && !m.tuning.plain {
		t.rankByRow()
		return
	}
	if jobs := m.separateJobs(); jobs != nil {
		rank := int32(0)
		for _, j := range jobs {
			for k := range j.n {
				t.ranks[j.before+k], rank = rank, rank+1
			}
		}
		return
	}
	entries := m.labelLanes()
	if !m.tuning.plain {
		entries = m.distribute(entries)
	}
	for from, to := 0, 0; from < len(entries); from = to {
		for to++; to < len(entries) && entries[to].bucket == entries[from].bucket; {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(entries[from:to], m.byLabel)
		}
	}
	for rank, e := range entries {
		t.ranks[t.jobs[e.job].before+int(e.lane)] = int32(rank)
	}
}

// labelledLane is one of the batch's processors, with its first label.
type labelledLane struct {
	label             int64
	job, lane, bucket int32
}

func (m *Machine) labelLanes() []labelledLane {
	t := &m.batch
	entries := slices.Grow(m.sorting[0][:0], t.active)
	for i := range t.jobs {
		j, stmt := &t.jobs[i], t.jobs[i].stmt()
		for k := range j.n {
			e := labelledLane{job: int32(i), lane: int32(k)}
			if m.labelled && !m.tuning.plain {
				e.label = m.label(processor{j.page, j.row(k), stmt})
			}
			entries = append(entries, e)
		}
	}
	m.sorting[0] = entries
	return entries
}

// distribute sorts lanes into about as many buckets, by the leading bits in which their labels differ.
func (m *Machine) distribute(entries []labelledLane) []labelledLane {
	low, high := entries[0].label, entries[0].label
	for _, e := range entries {
		low, high = min(low, e.label), max(high, e.label)
	}
	shift := max(bits.Len64(uint64(high-low))-bits.Len(uint(len(entries))), 0)
	next := make([]int32, (high-low)>>shift+2)
	for i := range entries {
		entries[i].bucket = int32((entries[i].label - low) >> shift)
		next[entries[i].bucket+1]++
	}
	for bucket := range len(next) - 1 {
		next[bucket+1] += next[bucket]
	}
	m.sorting[1] = slices.Grow(m.sorting[1][:0], len(entries))[:len(entries)]
	for _, e := range entries {
		m.sorting[1][next[e.bucket]] = e
		next[e.bucket]++
	}
	return m.sorting[1]
}

// byLabel falls back on the paths where the labels have run out.
func (m *Machine) byLabel(a, b labelledLane) int {
	if m.effort += 10; a.label != b.label {
		return cmp.Compare(a.label, b.label)
	}
	x, y := &m.batch.jobs[a.job], &m.batch.jobs[b.job]
	m.effort += 300
	return m.compare(x.processor(x.row(int(a.lane))), y.processor(y.row(int(b.lane))))
}

// rankByRow ranks the processors of one team, which the arms of an `if` have spread over jobs.
func (b *batch) rankByRow() {
	var rows, rankOf [maxRows]int32
	for from, to := 0, 0; from < len(b.jobs); from = to {
		var active mask
		for ; to < len(b.jobs) && b.jobs[to].page == b.jobs[from].page; to++ {
			active.add(&b.jobs[to].span.rows)
		}
		active.list(rows[:])
		for k, row := range rows[:active.count()] {
			rankOf[row] = int32(b.jobs[from].before + k)
		}
		for i := from; i < to; i++ {
			for j, k := &b.jobs[i], 0; k < j.n; k++ {
				b.ranks[j.before+k] = rankOf[j.row(k)]
			}
		}
	}
}

// write names one lane of one of the batch's writes.
type write struct{ record, lane int32 }

const sortedWriteBytes = 12

// sortedWrites lists the writes in processor order, by counting.
func (m *Machine) sortedWrites() []write {
	t := &m.batch
	m.listJobs()
	next := make([]int32, t.active+1)
	var ranks []int32
	for _, r := range t.writes {
		ranks = m.ranksOf(r.job, &r.lanes, ranks)
		for _, rank := range ranks {
			next[rank+1]++
		}
	}
	for rank := range t.active {
		next[rank+1] += next[rank]
	}
	sorted := make([]write, next[t.active])
	for i, r := range t.writes {
		ranks = m.ranksOf(r.job, &r.lanes, ranks)
		for lane, rank := range ranks {
			sorted[next[rank]] = write{int32(i), int32(lane)}
			next[rank]++
		}
	}
	m.effort += 10 * int64(len(sorted))
	return sorted
}
