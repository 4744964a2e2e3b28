package ir

// Op is what an instruction does.
type Op uint8

// The operations. Those from Add to Ge are binary arithmetic.
const (
	Copy Op = iota
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	PtrToInt
	IntToPtr
	Load
	Store
	Local
	Malloc
	Calloc
	Realloc
	Mmap
	Free
	Memmove
	Memset
	Call
	Ret
	If
	While
	Repeat
	Assert
	Print
	Puts
	Write
	Poll
	GC
	Collect
	Signal
	RaceFree
)

// Block reports whether op controls the lines up to an end.
func (op Op) Block() bool { return op == If || op == While || op == Repeat }

func (op Op) String() string { return forms[op].name }

type result uint8

const (
	noResult result = iota
	optionalResult
	neededResult
)

// form is the syntax of an operation.
type form struct {
	name     string
	result   result
	min, max int
	// usage shows the operands in messages.
	usage string
}

// maxOperands bounds the operands of call and print, and a function's parameters.
const maxOperands = 64

func binary(name string) form { return form{name, neededResult, 2, 2, "A, B"} }

var forms = [...]form{
	Copy: {"", neededResult, 1, 1, "VALUE"},
	Add:  binary("add"), Sub: binary("sub"), Mul: binary("mul"), Div: binary("div"), Rem: binary("rem"),
	And: binary("and"), Or: binary("or"), Xor: binary("xor"), Shl: binary("shl"), Shr: binary("shr"),
	Eq: binary("eq"), Ne: binary("ne"), Lt: binary("lt"), Le: binary("le"), Gt: binary("gt"), Ge: binary("ge"),
	PtrToInt: {"ptrtoint", neededResult, 1, 1, "POINTER"},
	IntToPtr: {"inttoptr", neededResult, 1, 1, "INTEGER"},
	Load:     {"load", optionalResult, 1, 1, "TYPE POINTER"},
	Store:    {"store", noResult, 2, 2, "TYPE POINTER, VALUE"},
	Local:    {"local", optionalResult, 1, 1, "SIZE"},
	Malloc:   {"malloc", optionalResult, 1, 1, "SIZE"},
	Calloc:   {"calloc", optionalResult, 2, 2, "COUNT, SIZE"},
	Realloc:  {"realloc", optionalResult, 2, 2, "POINTER, SIZE"},
	Mmap:     {"mmap", optionalResult, 1, 1, "SIZE"},
	Free:     {"free", noResult, 1, 1, "POINTER"},
	Memmove:  {"memmove", noResult, 3, 3, "TO, FROM, SIZE"},
	Memset:   {"memset", noResult, 3, 3, "TO, BYTE, SIZE"},
	Call:     {"call", optionalResult, 1, maxOperands + 1, "FUNCTION(ARGUMENT, ...)"},
	Ret:      {"ret", noResult, 0, 1, "[VALUE]"},
	If:       {"if", noResult, 1, 1, "VALUE"},
	While:    {"while", noResult, 1, 1, "VALUE"},
	Repeat:   {"repeat", optionalResult, 1, 1, "COUNT"},
	Assert:   {"assert", noResult, 1, 1, "VALUE"},
	Print:    {"print", noResult, 1, maxOperands, "VALUE, ..."},
	Puts:     {"puts", noResult, 1, 1, "POINTER"},
	Write:    {"write", noResult, 2, 2, "POINTER, SIZE"},
	Poll:     {"poll", noResult, 0, 1, "[COUNT]"},
	GC:       {"gc", noResult, 0, 0, ""},
	Collect:  {"collect", noResult, 0, 0, ""},
	Signal:   {"signal", noResult, 1, 1, "FUNCTION"},
	RaceFree: {"racefree", noResult, 1, 1, "POINTER"},
}

var opNamed = func() map[string]Op {
	named := map[string]Op{"memcpy": Memmove}
	for op := Add; int(op) < len(forms); op++ {
		named[op.String()] = op
	}
	return named
}()
