package props

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/oblige/oblige/source"
)

// maxIndex bounds an index in a line's path, and so what a short line can allocate.
const maxIndex = 1 << 12

// fieldLines returns the default Format and Parse of S. A line is a path and a
// value in JSON, such as `Threads.1 {"Push":3}`; each line of a slice appends to it.
func fieldLines[S any]() (func(S) string, func([]source.Line) (S, error)) {
	if why := unprintable(reflect.TypeFor[S](), map[reflect.Type]bool{}); why != "" {
		panic("props: the Spec needs Format and Parse, because its scenario has " + why)
	}
	format := func(value S) string {
		var b strings.Builder
		formatField(&b, "", reflect.ValueOf(&value).Elem())
		return b.String()
	}
	parse := func(lines []source.Line) (value S, err error) {
		for _, line := range lines {
			path, text := splitField(line.Text)
			if err := parseField(reflect.ValueOf(&value).Elem(), path, text, true); err != nil {
				return value, line.Errorf("%v", err)
			}
		}
		return value, nil
	}
	return format, parse
}

// unprintable names a part of t that JSON would lose, or is empty.
func unprintable(t reflect.Type, seen map[reflect.Type]bool) string {
	if seen[t] {
		return ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return "a value of type " + t.String()
	case reflect.Slice, reflect.Array, reflect.Pointer, reflect.Map:
		return unprintable(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				return "the unexported field " + field.Name
			}
			if why := unprintable(field.Type, seen); why != "" {
				return why
			}
		}
	}
	return ""
}

// nested reports whether a value of type t takes a line for each element of some slice.
func nested(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return nested(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if nested(field.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Slice
}

func formatField(b *strings.Builder, path string, v reflect.Value) {
	below := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	line := func(v reflect.Value) {
		text, err := json.Marshal(v.Interface())
		if err != nil {
			panic(err)
		}
		fmt.Fprintln(b, strings.TrimPrefix(path+" "+string(text), " "))
	}
	switch {
	case v.Kind() == reflect.Struct && (path == "" || nested(v.Type())):
		for field, value := range v.Fields() {
			formatField(b, below(field.Name), value)
		}
	case !nested(v.Type()):
		line(v)
	case nested(v.Type().Elem()):
		for i := range v.Len() {
			before := b.Len()
			if formatField(b, below(strconv.Itoa(i)), v.Index(i)); b.Len() == before && v.Kind() == reflect.Slice && i == v.Len()-1 {
				// The last element gives the slice its length, even if it is empty.
				fmt.Fprintln(b, below(strconv.Itoa(i)))
			}
		}
	default:
		for i := range v.Len() {
			line(v.Index(i))
		}
	}
}

// splitField splits a line after its first word, which is the path if it has one.
func splitField(line string) (path, text string) {
	end := strings.IndexAny(line+" ", " \t")
	return line[:end], line[end:]
}

func parseField(v reflect.Value, path, text string, top bool) error {
	name, rest, _ := strings.Cut(path, ".")
	switch {
	case v.Kind() == reflect.Struct && (top || nested(v.Type())):
		if field, ok := v.Type().FieldByNameFunc(func(n string) bool { return strings.EqualFold(n, name) }); ok && len(field.Index) == 1 {
			return parseField(v.Field(field.Index[0]), rest, text, false)
		}
		if name == "" && strings.TrimSpace(text) == "" {
			return nil
		}
		return fmt.Errorf("%s has no field %q", v.Type(), name)
	case nested(v.Type()) && nested(v.Type().Elem()):
		if path == "" && strings.TrimSpace(text) == "" {
			return nil
		}
		i, err := strconv.Atoi(name)
		if err != nil || i < 0 || i >= maxIndex || v.Kind() == reflect.Array && i >= v.Len() {
			return fmt.Errorf("%q is not an index of %s", name, v.Type())
		}
		for v.Len() <= i {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		}
		return parseField(v.Index(i), rest, text, false)
	case top:
		text = path + text
	case path != "":
		return fmt.Errorf("%s has no part %q", v.Type(), path)
	}
	if v.Kind() == reflect.Slice {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		v = v.Index(v.Len() - 1)
	}
	values := json.NewDecoder(strings.NewReader(text))
	values.DisallowUnknownFields()
	if err := values.Decode(v.Addr().Interface()); err != nil {
		return fmt.Errorf("not a %s: %w", v.Type(), err)
	}
	if rest := strings.TrimSpace(text[values.InputOffset():]); rest != "" && rest[0] != '#' {
		return fmt.Errorf("%q follows the value", rest)
	}
	return nil
}
