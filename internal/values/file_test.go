package values

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang/ir"
	"pram/machine"
)

var edges, weighted = variable("ii", 1), variable("iii", 1)

// named reads a text whose first line is the reference to it, such as `data.csv:rain`.
func named(v *ir.Var, text string) (machine.Value, error) {
	reference, text, _ := strings.Cut(text, "\n")
	data, err := readAs(v, reference, text)
	return data.Values[v.Name], err
}

func TestAVectorAsProgramsWriteIt(t *testing.T) {
	for _, text := range []string{
		`"","x"` + "\n\"1\",12\n\"2\",7\n\"3\",30\n", `"";"x"` + "\n\"1\";12\n\"2\";7\n\"3\";30\n", "\"x\"\n\"1\" 12\n\"2\" 7\n\"3\" 30\n",
		",0\n0,12\n1,7\n2,30\n", ",x\r\n0,12.0\r\n1,7.0\r\n2,30.0\r\n", "day,rain\nMon,12\n\nTue,7\nWed,30", "date\train\n2024-01-01\t12\n2024-01-02\t7\n2024-01-03\t30",
		"[12  7 30]\n", "[12.  7.\n 30.]", "array([12,  7, 30], dtype=int32)", "[np.int64(12), np.int64(7), np.int64(30)]", "[1.2e+01 7.0e+00 3.0e+01]",
		"Title\n\"\"\nvalue\n12\n7\n30", "n = 3\n12 7 30", "Three wet days\n\n12 7 30\n", "# three wet days\n12 7 30\n", "#A\n12 7 30", "Rain in 2023\n12\n7\n30", "Rain, in mm\n12\n7\n30", "[Readings]\n12\n7\n30", "% note\n#1\n12 #first\n7\n#X Y\n30\n######",
		"Report 2024,\n,\nname,\"rain,\nin mm\"\nC#,12\n\"Smith, \"\"J\"\"\",7 # dry\nz,30\n,\n", "%%MatrixMarket matrix array integer general\n3 1\n12\n7\n30",
	} {
		assertRead(t, readFile, []reading{{ints, text, "[12, 7, 30]"}})
	}
}

func TestAMatrixAsProgramsWriteIt(t *testing.T) {
	for _, text := range []string{
		",a,b\n0,5,6\n1,7,8\n", ",0,1\n0,5,6\n1,7,8", ",1,2\n1,5,6\n2,7,8", "\t0\t1\n0\t5\t6\n1\t7\t8", ",2019,2020\nx,5,6\ny,7,8", "id,a,b\nx,5,6\ny,7,8",
		",Unnamed: 0,a,b\n0,x,5,6\n1,y,7,8", "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 8", "   a  b\n0  5  6\n1  7  8", "[[5 6]\n [7 8]]", "array([[5, 6],\n       [7, 8]])",
		"Title,,\n,a,b\n,5,6\n,7,8", "a,,b,\n5,,6,\n7,,8,", ",5,6\n,7,8", "5\t\t6\n7\t\t8\t", "# a,b\n5,6\n7,8", "A title\n5 6\n7 8", "Lab 3\nid,95th,# of runs\nx,5,6\ny,7,8",
		"%%MatrixMarket matrix array real general\n%\n2 2\n5.0\n7\n6\n8", "%MatrixMarket matrix coordinate integer general\r\n2 2 4\r\n2 2 8\r\n1 1 5\r\n1 2 6\r\n2 1 7\r\n",
	} {
		assertRead(t, readFile, []reading{{matrix, text, "[[5, 6], [7, 8]]"}})
	}
}

func TestEveryCellIsAccountedFor(t *testing.T) {
	assertRefused(t, readFile, []reading{
		{ints, "Day;Rain (mm)\n1;12\n2;7", "'A=@data.txt:Rain (mm)'"}, {ints, "a,b\n1,2", "2 columns of data"}, {ints, "# a,b\n5,6\n7,8", "2 columns of data"},
		{ints, "Day Rain (mm)\n1 12\n2 7", "a title, or the headings"}, {matrix, "V1\tV2\n1\t5\t6\n2\t7\t8", "label the rows"},
		{matrix, "1\t\t3\n\t5\t6\n7\t8\t", "data.txt:1:3"}, {matrix, "1,2\n,4", "data.txt:2:1"}, {matrix, "1,2\n3,", "cell is empty"}, {ints, "1\t2\n3\t\n5\t6", "data.txt:2:3"},
		{matrix, ",5,6\n1,7,8", "data.txt:1:1"}, {matrix, "a,b\n,2\n3,4", "data.txt:2:1"}, {matrix, "a,b\n1,\n3,4", "data.txt:2:3"}, {matrix, "a,b,c\n1,2\n3,4,5", "data.txt:2:1"},
		{ints, ",0\n0,12\n1,\n2,30", "data.txt:3:3"}, {ints, "x\n12\n\"\"\n30", "data.txt:3:1"}, {ints, "x\n\"\"\n30", "data.txt:2:1"}, {ints, "\"\",\"x\"\n\"1\",NA\n\"2\",3", "data.txt:2:5"},
		{ints, "value\nmissing\n7\n30", "data.txt:2:1"}, {ints, "Rain in mm\nno data\n7", "data.txt:2:1"}, {matrix, "a,b\nmm,kg\n1,2", "data.txt:2:4"},
		{ints, "name,age\nx,unknown\ny,7", "data.txt:2:3"}, {ints, "name,age\nx,5\ny,unknown\nz,7", "data.txt:3:3"}, {matrix, "a,b\nl2,5\n3,4", "`l2` is not a number"},
		{matrix, "a,b\n1,2\n3,4,5", "data.txt:3:1"}, {matrix, "a,b,kind\n1,2,x", "'A=@data.txt:a,b'"}, {floats, ";x\n1;1,5", "ambiguous"},
		{ints, "[   0    1 ... 1998 1999]", "left out"}, {ints, "[1 000, 2]", "found `,`"}, {ints, "[1, 2 000]", "expected `,`"}, {ints, "PK\x03\x04\x00", "not a text file"},
		{ints, ",x\n1,\n2,", "data.txt:2:3"}, {matrix, "b,a,\n6,5,0\n8,7,1", "column 3 of data.txt has no heading"},
		{ints, "12\n#####\n30", "too wide"}, {ints, "# day rain\n1 12\n2 7", "2 columns of data"},
	})
	for _, mark := range []string{"#WERT!", "#NV", "#N/A", "#¡VALOR!", "#ЗНАЧ!", "#NOM?", "#DIV/0!", "#SPILL!", "#GETTING_DATA", "#값!", "Err:502"} {
		assertRefused(t, readFile, []reading{
			{ints, "value\n12\n" + mark + "\n30", "data.txt:3:1"}, {ints, "value\n" + mark + "\n30", "data.txt:2:1"},
			{matrix, "1,2\n" + mark + ",4", "data.txt:2:1"}, {ints, "1 2\n3 " + mark, "data.txt:2:3"}, {ints, ",x\n0,1\n1," + mark, "data.txt:3:3"},
		})
	}
}

// However a table is laid out, it gives its numbers. With any one of them spoilt, it gives an error.
func TestNoSpoiltCellGoesUnnoticed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	oneOf := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	for range 5000 {
		rows, width := 2+random.IntN(2), 1+random.IntN(3)
		title, labels, between, end := oneOf("", "Lab 3\n\n", "# note\n"), oneOf("", "", "counts", "words"), oneOf(",", ";", "\t", ", "), oneOf("\n", "\r\n")
		headed := labels != "" || random.IntN(2) == 0
		write := func(spoilt int, with string) string {
			text := []string{title}
			if headed {
				text = append(text, map[string]string{"counts": between, "words": "name" + between}[labels]+strings.Join([]string{"a", "Rain (mm)", "c"}[:width], between)+end)
			}
			for cell := range rows * width {
				if cell%width == 0 {
					text = append(text, map[string]string{"counts": strconv.Itoa(cell/width) + between, "words": "Row " + strconv.Itoa(cell) + between}[labels])
				}
				text = append(text, map[bool]string{false: strconv.Itoa(cell + 5), true: with}[cell == spoilt]+map[bool]string{false: between, true: end}[cell%width == width-1])
			}
			return strings.Join(text, "")
		}
		value, err := readFile(matrix, write(-1, ""))
		require.NoError(t, err, "%q", write(-1, ""))
		require.Equal(t, []int64{5, 6, 7, 8, 9, 10, 11, 12, 13}[:rows*width], value.Fields[0], "%q", write(-1, ""))

		spoilt, with := random.IntN(rows*width), oneOf("", `""`, "NA", "missing", "no data", "#NV", "#WERT!", "5x", "?")
		isEmptyRow, isHeading := with == "" && width == 1 && labels == "", !headed && width == 1 && spoilt == 0 && with != "" && with[0] >= 'm'
		if _, err := readFile(matrix, write(spoilt, with)); !isEmptyRow && !isHeading {
			assert.Error(t, err, "%q", write(spoilt, with))
		}
	}
}

func TestPickingColumns(t *testing.T) {
	const rain = "\nDay;Rain (mm);Note, if any;Wind\n1;12;;5\n2;7;dry;6\n"
	assertRead(t, named, []reading{
		{ints, "f:Rain (mm)" + rain, "[12, 7]"}, {ints, "f:day" + rain, "[1, 2]"}, {ints, "f:2" + rain, "[12, 7]"},
		{edges, "f:Rain (mm),Day" + rain, "[(12, 1), (7, 2)]"}, {ints, "f:2\na,1\nb,2", "[1, 2]"}, {ints, "f:y\n# x y\n1 2\n3 4", "[2, 4]"},
		{ints, "f:2020\nCountry,2019,2020\nx,1,2", "[2]"}, {ints, "f:a:b\na:b,c\n1,2", "[1]"},
	})
	assertRefused(t, named, []reading{
		{ints, "f:Rian (mm)" + rain, "did you mean `Rain (mm)`"}, {ints, "f:Note, if any" + rain, "f:2:6"}, {ints, "f:1,2" + rain, "2 columns of data"},
		{ints, "f:x\nx,x\n1,2", "2 columns headed"}, {ints, "f:x\n[1, 2]", "no table"},
	})
}

func TestAStringInAFile(t *testing.T) {
	assertRead(t, readFile, []reading{{ints, `"#"`, "[35]"}, {ints, `"-"`, "[45]"}, {ints, "\"1a\"\n", "[49, 97]"}, {ints, `"7"`, "[7]"}})
}

const coordinate = "%%MatrixMarket matrix coordinate "

func TestGraphsAndSparseMatrices(t *testing.T) {
	assertRead(t, readFile, []reading{
		{weighted, coordinate + "integer general\n3 3 3\n1 2 7\n2 3 8\n3 1 9\n", "[(0, 1, 7), (1, 2, 8), (2, 0, 9)]"},
		{edges, coordinate + "pattern symmetric\n% note\n2 2 2\n1 1\n2 1\n", "[(0, 0), (1, 0), (0, 1)]"},
		{variable("b", 2), coordinate + "real symmetric\n2 2 1\n2 1 .5\n", "[[false, true], [true, false]]"},
		{variable("f", 2), "%%MatrixMarket matrix array real skew-symmetric\n2 2\n-2\n", "[[0.0, 2.0], [-2.0, 0.0]]"},
		{matrix, "%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n", "[[1, 2], [2, 3]]"},
		{weighted, "c \"note, 1 2\nc\np edge 3 2\ne 1 2\nc end\"\ne 3 2\n", "[(0, 1, 1), (2, 1, 1)]"},
		{matrix, "p col 2 2\ne 1 2\ne 2 1\n", "[[0, 1], [1, 0]]"}, {matrix, "p sp 2 1\nc arcs\na 1 2 17\n", "[[0, 17], [0, 0]]"},
		{edges, "p max 2 1\nn 1 s\nn 2 t\na 1 2 5\n", "[(0, 1)]"},
		{edges, "% sym unweighted\n% 2 3 3\n1\t2 \n2 3\n", "[(0, 1), (1, 2)]"}, {weighted, "% asym positive\n1 2 5 1600000000\n", "[(0, 1, 5)]"},
		{edges, "% bip unweighted\n% 2 2 1\n1 1\n2 1\n", "[(0, 2), (1, 2)]"}, {matrix, "% bip unweighted\n1 1\n2 1\n", "[[1], [1]]"},
		{edges, "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t9\n", "[(1, 2), (2, 9)]"},
		{edges, "# Nodes:3\tEdges: 1\n# FromNodeId\tToNodeId\tRelationship\n1\t2\t-1\n", "[(1, 2)]"},
		{matrix, "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t9\n", "[[1, 2], [2, 9]]"},
	})
	assertRefused(t, readFile, []reading{
		{edges, coordinate + "pattern general\n2 2 2\n1 2\n", "says that it has 2"}, {edges, coordinate + "pattern general\n2 2 1\n0 1\n", "counts from 1"},
		{edges, coordinate + "pattern general\n2 2 1\n1 3\n", "data.txt:3:3"}, {edges, coordinate + "complex general\n1 1 0\n", "cannot be read"},
		{weighted, coordinate + "real general\n2 2 1\n1 2 .5\n", "not a whole number"}, {weighted, coordinate + "real general\n2 2 1\n1 2\n", "should hold 3"},
		{matrix, coordinate + "integer general\n1 1 2\n1 1 5\n1 1 5\n", "two entries"}, {ints, "p edge 2 1\ne 1 2", "cannot fill"},
		{matrix, "%%MatrixMarket matrix array real general\n2 2\n1\n", "ends after 1"}, {edges, "p edge 3 5\ne 1 2\n", "says that it has 5"},
		{edges, "p cnf 3 1\n1 -2 0\n", "holds no graph"}, {edges, "% sym unweighted\n0 1\n", "counts from 1"},
	})
	assertRefused(t, named, []reading{{weighted, "a.mtx\n3 3 1\n1 2 7\n", "what kind of matrix"}})
	_, err := readFile(matrix, coordinate+"pattern general\n1000000 1000000 0\n")
	assert.ErrorContains(t, err, "passes the limit")
}

func TestGzip(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, "\ufeffp edge 2 1\ne 1 2\n")
	require.NoError(t, err)
	require.NoError(t, w.Close())
	assertRead(t, readFile, []reading{{edges, packed.String(), "[(0, 1)]"}})
	assertRefused(t, readFile, []reading{{edges, packed.String()[:packed.Len()-4], "cannot read data.txt"}})
}

func TestANoteSaysWhatWasSkipped(t *testing.T) {
	for text, want := range map[string]string{
		"1\n2\n\n":                      "",
		"x\n1\n":                        "Reading `A` from f skipped the heading `x`.",
		"# a\n1 # b\n\n2":               "Reading `A` from f skipped 2 comments and 1 empty row.",
		"Lab 3\n\n,x\n# c\n0,1\n,\n1,2": "Reading `A` from f skipped the title `Lab 3`, the headings, the row labels, 1 comment and 1 empty row.",
	} {
		data, err := readAs(ints, "f", text)
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(data.Notes, ""), "%q", text)
	}
}

func TestAGapInASheetOfOneColumnIsAnEmptyCell(t *testing.T) {
	assertRefused(t, named, []reading{
		{ints, "f.csv\n12\n\n30\n", "f.csv:2:1"}, {ints, "F.TSV\nvalue\r\n12\r\n7\r\n\r\n\r\n30", "F.TSV:4:1"}, {matrix, "f.csv\n12,\n,\n30,", "f.csv:2:1"},
		{ints, "f.csv:value\nvalue\n12\n\n30", "f.csv:3:1"}, {ints, "f.csv\n,value\n,12\n,\n,30", "f.csv:3:1"},
	})
	assertRead(t, named, []reading{
		{ints, "f.csv\n\nTitle\n\n12\n# dry\n30\n\n\n", "[12, 30]"}, {ints, "f.csv\nvalue\r\r\n12\r\r\n30\r\r\n", "[12, 30]"}, {ints, "f.txt\n12\n\n30", "[12, 30]"},
		{matrix, "f.csv\n5,6\n\n7,8", "[[5, 6], [7, 8]]"}, {ints, "f.csv:b\na,b\n5,6\n\n7,8", "[6, 8]"}, {ints, "f.csv\n,b\n0,6\n\n1,8", "[6, 8]"},
	})
}

func TestHeadingsThatCountFromZero(t *testing.T) {
	assertRead(t, named, []reading{
		{ints, "f\n     0\n3   12\n10   7\n", "[12, 7]"}, {matrix, "f\n   0  1\n0  5  6\n1  7  8", "[[5, 6], [7, 8]]"}, {ints, "f\n0\n0 1\n0 1 2", "[0, 0, 1, 0, 1, 2]"},
		{ints, "f.csv:0\n0\n12\n7", "[12, 7]"}, {edges, "f:1,0\n0,1\n5,6", "[(6, 5)]"}, {variable("b", 2), "f\n0,1\nTrue,False", "[[true, false]]"},
		{edges, "f.csv\n0,1\n1,2\n2,0", "[(0, 1), (1, 2), (2, 0)]"}, {variable("iif", 1), "f.csv\n0,1,2\n1,2,0.5\n2,0,1.5", "[(0, 1, 2.0), (1, 2, 0.5), (2, 0, 1.5)]"},
		{floats, "f.csv\n0\n0.5\n1", "[0.0, 0.5, 1.0]"}, {floats, "f.csv\n0.0\n0.5\n1.5", "[0.0, 0.5, 1.5]"}, {floats, "f.csv\n#0\n0.5\n1.5", "[0.5, 1.5]"},
	})
	assertRefused(t, named, []reading{
		{floats, "f.csv\n0\n0.5\n1.0", "may be data, or the headings"}, {variable("f", 2), "f.tsv\n0\t1\n0.5\t1.0\n2.0\t1e-05", "f.tsv:1:1"},
	})
	for text, noted := range map[string]bool{"0,1\r\n5,6\r\n": true, "0,2\n5,6": false, "0 1\n5 6": false, "0, 1\n5, 6": false, "0,1\n": false} {
		data, err := readAs(edges, "f.csv", text)
		require.NoError(t, err)
		assert.Equal(t, noted, strings.Contains(strings.Join(data.Notes, ""), "read as data"), "%q", text)
	}
}
