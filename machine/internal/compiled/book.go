package compiled

import (
	"cmp"
	"sync/atomic"
	"unsafe"
)

// book has an entry for each time. Its pages exist only where one has been made. They are short, since a recursion that
// stops early makes few entries, and so they are gathered in chapters.
type book[T int32 | uint64] struct {
	chapters      []*chapter[T]
	sparePages    spares[[pageSteps]T]
	spareChapters spares[chapter[T]]
	blank         [pageSteps]T
	bytes         *atomic.Int64 // that all books have taken
}

type chapter[T any] [chapterPages]*[pageSteps]T

// spares are blank, and are made many at a time.
type spares[T any] []*T

func (s *spares[T]) take(bytes *atomic.Int64) *T {
	if len(*s) == 0 {
		fresh := new([32]T)
		bytes.Add(int64(unsafe.Sizeof(*fresh)))
		for k := range fresh {
			*s = append(*s, &fresh[k])
		}
	}
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}

// evenOut gives another half of what this has more.
func (s *spares[T]) evenOut(other *spares[T]) {
	keep := min(len(*s), (len(*s)+len(*other))/2)
	*s, *other = (*s)[:keep], append(*other, (*s)[keep:]...)
}

const (
	pageSteps    = 64
	chapterPages = 32
	chapterSteps = chapterPages * pageSteps
)

// find returns nil if an entry has no page yet. It is apart from entry so that it can be inlined.
func (b *book[T]) find(time int64) *T {
	at := uint64(time)
	if number := at / chapterSteps; number < uint64(len(b.chapters)) && b.chapters[number] != nil {
		if page := b.chapters[number][at/pageSteps%chapterPages]; page != nil {
			return &page[at%pageSteps]
		}
	}
	return nil
}

func (b *book[T]) entry(at int64) *T {
	if b.find(at) == nil {
		b.extend(int(at/chapterSteps), int(at/pageSteps%chapterPages))
	}
	return b.find(at)
}

func (b *book[T]) extend(number, page int) {
	if b.reach(number + 1); b.chapters[number] == nil {
		b.chapters[number] = b.spareChapters.take(b.bytes)
	}
	b.chapters[number][page] = b.sparePages.take(b.bytes)
}

func (b *book[T]) reach(chapters int) {
	b.chapters = append(b.chapters, make([]*chapter[T], max(chapters-len(b.chapters), 0))...)
}

// isBegun reports whether the first chapter has any pages.
func (b *book[T]) isBegun() bool { return len(b.chapters) > 0 && b.chapters[0] != nil }

// page is one of the first chapter.
func (b *book[T]) page(number uint64) (page *[pageSteps]T, written bool) {
	if b.isBegun() && b.chapters[0][number] != nil {
		return b.chapters[0][number], true
	}
	return &b.blank, false
}

// turn drops the first chapter, which must be blank again.
func (b *book[T]) turn() {
	if b.isBegun() {
		b.discard(b.chapters[0])
	}
	b.chapters = b.chapters[min(len(b.chapters), 1):]
}

func (b *book[T]) discard(c *chapter[T]) {
	for _, page := range c {
		if page != nil {
			b.sparePages = append(b.sparePages, page)
		}
	}
	*c, b.spareChapters = chapter[T]{}, append(b.spareChapters, c)
}

// absorb empties another book into this one. That gets spares in return, or it would make new pages for ever.
func (b *book[T]) absorb(other *book[T], add func(a, b T) T) {
	b.reach(len(other.chapters))
	for number, theirs := range other.chapters {
		mine := b.chapters[number]
		if mine == nil || theirs == nil {
			b.chapters[number] = cmp.Or(mine, theirs)
			continue
		}
		for k, page := range theirs {
			if mine[k] == nil {
				mine[k], theirs[k] = page, nil
			} else if page != nil {
				for at, entry := range page {
					mine[k][at], page[at] = add(mine[k][at], entry), 0
				}
			}
		}
		other.discard(theirs)
	}
	other.chapters = nil
	b.sparePages.evenOut(&other.sparePages)
	b.spareChapters.evenOut(&other.spareChapters)
}
