package topology

import (
	"math/bits"
	"strconv"
	"strings"
)

// kautz has a node for each word of K letters from 0..D in which neighbouring letters differ,
// numbered in dictionary order. A one-way link drops the first letter and appends another. A route
// spells out the destination, starting from the longest overlap with the sender's word.
type kautz struct {
	degree, length int
	width          uint     // the bits in a letter
	words          []uint64 // by node, with the last letter lowest
	successors     []int32  // the first of the D consecutive nodes that each node leads to
	mirrors        []int32
}

// kautzNodes is (D+1)·D^(K−1), or anything above MaxNodes if that is.
func kautzNodes(degree, length int) int {
	nodes := int64(degree) + 1
	for ; length > 1 && nodes <= MaxNodes; length-- {
		nodes *= int64(degree)
	}
	return int(min(nodes, MaxNodes+1))
}

func newKautz(degree, length int) Topology {
	k := &kautz{degree: degree, length: length, width: uint(bits.Len(uint(degree)))}
	for letter := range uint64(degree + 1) {
		k.spell(letter, 1)
	}
	for _, word := range k.words {
		first := k.suffix(word, length-1)<<k.width | uint64(oneIf(k.letter(word, 0) == 0))
		k.successors = append(k.successors, k.node(first))
		var reversed uint64
		for i := range length {
			reversed = reversed<<k.width | k.letter(word, i)
		}
		k.mirrors = append(k.mirrors, k.node(reversed))
	}
	return k
}

// spell adds every word that starts with the given letters.
func (k *kautz) spell(start uint64, letters int) {
	if letters == k.length {
		k.words = append(k.words, start)
		return
	}
	for letter := range uint64(k.degree + 1) {
		if letter != k.letter(start, 0) {
			k.spell(start<<k.width|letter, letters+1)
		}
	}
}

// letter counts from the end of a word.
func (k *kautz) letter(word uint64, i int) uint64 { return k.suffix(k.drop(word, i), 1) }

func (k *kautz) suffix(word uint64, letters int) uint64 {
	return word & (1<<(uint(letters)*k.width&63) - 1)
}

func (k *kautz) drop(word uint64, letters int) uint64 { return word >> (uint(letters) * k.width & 63) }

// choice is a letter's position among the D letters that may follow another.
func choice(previous, letter uint64) int32 { return int32(letter) - oneIf(letter > previous) }

func (k *kautz) node(word uint64) int32 {
	node := int32(k.letter(word, k.length-1))
	for i := k.length - 2; i >= 0; i-- {
		node = node*int32(k.degree) + choice(k.letter(word, i+1), k.letter(word, i))
	}
	return node
}

func (k *kautz) Outline() Outline {
	return Outline{Nodes: len(k.words), Diameter: k.length, LinkIDs: Link(len(k.words)) * Link(k.degree)}
}

func (k *kautz) Facts() Facts {
	// At most i·D^(i−1) routes of i links use any one link, and a bisection must carry all that cross it.
	load, power, sum := int64(0), int64(1), int64(0)
	for i := range int64(k.length) {
		load, power = load+(i+1)*power, power*int64(k.degree)
	}
	for _, word := range k.words {
		sum += k.distancesFrom(word)
	}
	return Facts{
		Links:        int64(k.Outline().LinkIDs),
		Degree:       exactly(k.degree),
		Diameter:     exactly(k.length),
		Connectivity: exactly(k.degree),
		Bisection:    Figure{max(int64(k.degree), (pairsAcross(len(k.words))+load-1)/load), AtLeast},
		MeanDistance: meanOverPairs(float64(sum), len(k.words)),
	}
}

// distancesFrom sums the distances to all nodes. Exactly d links lead to the D^d words that start
// with the sender's last K−d letters; those that fewer links lead to are taken off.
func (k *kautz) distancesFrom(word uint64) int64 {
	var at [64]int64
	sum, reached, power := int64(0), int64(0), int64(1)
	for d := range k.length {
		at[d] = power
		for nearer := range d {
			if k.suffix(k.drop(word, d-nearer), k.length-d) == k.suffix(word, k.length-d) {
				at[d] -= at[nearer]
			}
		}
		sum, reached, power = sum+int64(d)*at[d], reached+at[d], power*int64(k.degree)
	}
	return sum + int64(k.length)*(int64(len(k.words))-reached)
}

func (k *kautz) Label(vertex int) string {
	letters := make([]string, k.length)
	for i := range letters {
		letters[i] = strconv.FormatUint(k.letter(k.words[vertex], k.length-1-i), 10)
	}
	if k.degree > 9 {
		return strings.Join(letters, ".")
	}
	return strings.Join(letters, "")
}

func (k *kautz) link(from, choice int32) Link { return Link(from)*Link(k.degree) + Link(choice) }

func (k *kautz) Out(hops []Hop, vertex int) []Hop {
	for choice := range int32(k.degree) {
		hops = append(hops, Hop{vertex, int(k.successors[vertex] + choice), k.link(int32(vertex), choice)})
	}
	return hops
}

func (k *kautz) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		from, to, length := k.words[p.At], k.words[p.To], 0
		for k.suffix(from, k.length-length) != k.drop(to, length) {
			length++
		}
		p.Left = int32(length)
	}
}

func (k *kautz) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		choice := choice(k.letter(k.words[p.At], 0), k.letter(k.words[p.To], int(p.Left-1)))
		p.cross(k.link(p.At, choice), k.successors[p.At]+choice)
	}
}

func (k *kautz) mirror(vertex int) int { return int(k.mirrors[vertex]) }
