package source_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/source"
)

func Example() {
	for _, line := range source.Lines("my.case", "# a comment\r\n\r\n  pop 2\r\n") {
		fmt.Println(line.Errorf("%q takes no number", line.Text))
	}
	// Output: my.case:3: "pop 2" takes no number
}

func TestAByteOrderMarkIsHonoured(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + rapid.String().Draw(t, "text")
		saved, err := rapid.SampledFrom(encodings).Draw(t, "encoding").NewEncoder().String(text)
		require.NoError(t, err)
		got, err := source.Read("f", iotest.OneByteReader(strings.NewReader(saved)), 1<<20)
		require.NoError(t, err)
		require.Equal(t, text, got)
	})
}

func TestReadStopsAtTheLimit(t *testing.T) {
	text, err := source.Read("f", strings.NewReader("abc"), 3)
	require.NoError(t, err)
	assert.Equal(t, "abc", text)
	_, err = source.Read("f", strings.NewReader("abcd"), 3)
	assert.EqualError(t, err, "f: larger than the limit of 3 bytes")
}

func TestAFailedReadNamesTheFile(t *testing.T) {
	_, err := source.Read("f", iotest.ErrReader(errors.New("unplugged")), 3)
	assert.EqualError(t, err, "f: unplugged")
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		var want []source.Line
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		for i, line := range rapid.SliceOf(rapid.SampledFrom([]string{"", "# comment", "pop", "push 1  2"})).Draw(t, "lines") {
			padding := rapid.SampledFrom([]string{"", " ", "\t"}).Draw(t, "padding")
			text.WriteString(padding + line + padding + ending)
			if strings.HasPrefix(line, "p") {
				want = append(want, source.Line{File: "f", Number: i + 1, Text: line})
			}
		}
		require.Equal(t, want, source.Lines("f", text.String()))
		require.Equal(t, want, source.Lines("f", strings.TrimSuffix(text.String(), ending)))
	})
}

func TestScanLinesAgreesWithLineFeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("a\r\n"))).Draw(t, "text") + "\r"
		r := rapid.SampledFrom([]func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader}).Draw(t, "reader")
		lines, got := bufio.NewScanner(r(strings.NewReader(text))), ""
		for lines.Split(source.ScanLines); lines.Scan(); {
			got += lines.Text() + "\n"
		}
		require.Equal(t, source.LineFeeds(text), got)
	})
}
