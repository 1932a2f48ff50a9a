% What the rules below run on. A document is a number from the document/3 facts or, for rules that
% test only words, a list of lower-case words. A place is a token's position, from 1, or First-Last.

:- encoding(utf8).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- dynamic((proposes/4, adjusts/5, pattern/2, zone_pattern/2, class/3, class_member/3)).
:- dynamic((document/3, token/4, zone/4, regex_span/4)).
:- discontiguous((proposes/4, adjusts/5, pattern/2, zone_pattern/2, class/3, class_member/3)).
:- discontiguous((document/3, token/4, zone/4, regex_span/4)).

% Questions

category(Doc, Name) :-
    text_of(Doc, _), standing(Doc, category(Name), category(Name)).

slot(Doc, Slot, Words) :-
    text_of(Doc, _), standing(Doc, slots(_), slot(Slot, Place)), words(Doc, text, Place, Words).

record(Doc, Type, Fields) :-
    text_of(Doc, _), standing(Doc, record(Type, _), record(Type, Places)),
    findall(Field=Words, (member(Field=Place, Places), words(Doc, text, Place, Words)), Fields).

% The same answers, with places for words.
answer(Doc, Answer) :-
    text_of(Doc, _), member(Kind, [category(_), slots(_), record(_, _)]), standing(Doc, Kind, Answer).

report :-
    forall(( document(Doc, Id, _),
             (   category(Doc, Name), Answer = category(Id, Name)
             ;   slot(Doc, Slot, Words), Answer = slot(Id, Slot, Words)
             ;   record(Doc, Type, Fields), Answer = record(Id, Type, Fields)
             ) ),
           ( writeq(Answer), write('.'), nl )).

% A proposal stands if it is certain or its weights add up to more than 0, and nothing rejects it.

standing(Doc, Kind, Proposal) :-
    findall(P-(Rule-Weight), (proposes(Rule, Weight, Doc, Kind), proposal(Kind, P)), For),
    findall(P, member(P-_, For), Repeated),
    sort(Repeated, Proposed),
    findall(P-(Rule-Weight), (adjusts(Rule, Weight, Doc, Proposed, Kind), acted_on(Kind, Proposed, P)), More),
    append(For, More, Votes),
    member(Proposal, Proposed),
    setof(Vote, member(Proposal-Vote, Votes), Distinct),
    \+ memberchk(_-reject, Distinct),
    (   memberchk(_-certain, Distinct) -> true
    ;   findall(Thousandths, (member(_-W, Distinct), Thousandths is round(W * 1000)), Weights),
        sum_list(Weights, Score), Score > 0
    ).

proposal(category(Name), category(Name)).
proposal(slots(Captures), slot(Slot, Place)) :-
    member(Slot=Place, Captures), Place \== none.
proposal(record(Type, Captures), record(Type, Fields)) :-
    setof(Field=Place, (member(Field=Place, Captures), Place \== none), Fields).

acted_on(Kind, Proposed, Target) :-
    proposal(Kind, Named),
    (   Named = slot(Slot, within(Outer))
    ->  Target = slot(Slot, Place), member(Target, Proposed), inside(part(_, Outer), Place)
    ;   Target = Named
    ).

% Junker, Sintek and Rinck's predicates. Text is a document, or a part of one that scope/3 gives.

wordpos(Text, Word, Position) :-
    bounds(Text, Doc, First, Last),
    ( var(Position) -> true ; integer(Position) ),
    between(First, Last, Position),
    property(Doc, Position, word(Word)).

next(A, B) :- next(A, 1, 1, B).
next(A, Distance, B) :- next(A, Distance, Distance, B).
next(A, Min, Max, B) :-
    (   var(B) -> edges(A, _, Last), Low is Last + Min, High is Last + Max, between(Low, High, B)
    ;   var(A) -> edges(B, First, _), Low is First - Max, High is First - Min, between(Low, High, A)
    ;   edges(A, _, Last), edges(B, First, _), First - Last >= Min, First - Last =< Max
    ).

fragment(_, A, B, Place) :-
    edges(A, First, _), edges(B, _, Last), place(First, Last, Place).

same_word(Doc, A, B) :- A \== B, words(Doc, word, A, Words), words(Doc, word, B, Words).
same_stem(Doc, A, B) :- A \== B, words(Doc, root, A, Roots), words(Doc, root, B, Roots).
similar(Doc, A, B, Most) :-
    A \== B, spelling(Doc, A, One), spelling(Doc, B, Other), within_edits(One, Other, Most).

spelling(Doc, Place, Codes) :-
    words(Doc, word, Place, Words),
    findall(C, (member(Word, Words), atom_codes(Word, Cs), member(C, [32|Cs])), [_|Codes]).

within_edits(One, Other, Most) :-
    length(Other, Length), findall(N, between(0, Length, N), Row),
    edit_rows(One, Other, Row, Final), last(Final, Edits), Edits =< Most.

edit_rows([], _, Row, Row).
edit_rows([C|Cs], Other, [Corner|Above], Final) :-
    Left is Corner + 1, edit_row(Other, C, Corner, Above, Left, Row), edit_rows(Cs, Other, [Left|Row], Final).

edit_row([], _, _, [], _, []).
edit_row([D|Ds], C, Corner, [Up|Above], Left, [Edits|Row]) :-
    Edits is min(Corner + abs(sign(C - D)), min(Up, Left) + 1), edit_row(Ds, C, Up, Above, Edits, Row).

% Documents and places

text_of(Doc, Length) :- ( is_list(Doc) -> length(Doc, Length) ; document(Doc, _, Length) ).

bounds(part(Doc, Place), Doc, First, Last) :- !, edges(Place, First, Last).
bounds(Doc, Doc, 1, Last) :- text_of(Doc, Last).

edges(First-Last, First, Last).
edges(Position, Position, Position) :- integer(Position).

place(First, Last, Place) :- First =< Last, ( First =:= Last -> Place = First ; Place = First-Last ).

inside(Text, Fields) :- is_list(Fields), !, forall(member(_=Place, Fields), inside(Text, Place)).
inside(Text, Place) :- bounds(Text, _, Low, High), edges(Place, First, Last), First >= Low, Last =< High.

words(Doc, Key, Place, Words) :-
    edges(Place, First, Last), Property =.. [Key, Word],
    findall(Word, (between(First, Last, Position), property(Doc, Position, Property)), Words).

property(Doc, Position, Property) :-
    integer(Doc), !, token(Doc, Position, Word, Properties), memberchk(Property, [word(Word)|Properties]).
property(Words, Position, Property) :-
    ( Property = word(Word) -> true ; Property = text(Word) -> true ; needs_facts(Words, Property) ),
    nth1(Position, Words, Listed),
    ( number(Listed) -> number_codes(Listed, Codes), atom_codes(Atom, Codes) ; Atom = Listed ),
    Word = Atom.

needs_facts(Doc, What) :-
    ( integer(Doc) -> true ; throw(error(domain_error(document_given_as_facts, Doc), context(What, _))) ).

% A declared zone is each match of its pattern that lies inside no other.
scope(Doc, document, Doc) :- !.
scope(Doc, Name, part(Doc, Place)) :-
    zone_pattern(Name, Pattern), !,
    setof(P, matches(Doc, [label(zone, Pattern)], [zone=P]), Places),
    member(Place, Places),
    \+ ( member(Other, Places), Other \== Place, inside(part(Doc, Other), Place) ).
scope(Doc, Name, part(Doc, First-Last)) :-
    needs_facts(Doc, scope(Name)), zone(Doc, Name, First, Last).

% Patterns. Each moves a whole set of states, Position-Marks, so none takes exponential time.
% Names lists Name=Place. A place that is given must be matched; one that is absent becomes `none`.

matches(Text, Pattern) :- once(matches(Text, Pattern, [])).

matches(Text, Pattern, Names) :-
    bounds(Text, Doc, First, Last),
    findall(given(Name, Place), (member(Name=Place, Names), nonvar(Place)), Given),
    (   append(Before, [Part|_], Pattern), named(Part, Name, _), memberchk(given(Name, Place), Given)
    ->  edges(Place, High, _), High =< Last, width(Before, Width), Low is max(First, High - Width)
    ;   Low = First, High = Last
    ),
    findall(Start-Given, between(Low, High, Start), Starts),
    advance(Pattern, text(Doc, First, Last), Starts, Ends),
    findall(Names, (member(_-Marks, Ends), places(Names, Marks)), Repeated),
    sort(Repeated, Found),
    member(Names, Found).

places([], _).
places([Name=Place|Names], Marks) :-
    ( memberchk(Name=Found, Marks) -> Place = Found ; var(Place), Place = none ), places(Names, Marks).

named(label(Name, Pattern), Name, Pattern).
named(capture(Name, Pattern), Name, Pattern).
named(capture(Name), Name, repeat(1, many, token([]))).

advance(_, _, [], States) :- !, States = [].
advance([], _, States, States) :- !.
advance([Part|Parts], Text, Starts, Ends) :- !,
    advance(Part, Text, Starts, States), advance(Parts, Text, States, Ends).
advance(pattern(Name), Text, Starts, Ends) :- !,
    pattern(Name, Pattern), advance(Pattern, Text, Starts, Ends).
advance(one_of(Options), Text, Starts, Ends) :- !,
    findall(End, (member(Option, Options), advance(Option, Text, Starts, Some), member(End, Some)), All),
    sort(All, Ends).
advance(repeat(Min, Max, Pattern), Text, Starts, Ends) :- !,
    rounds(Min, Pattern, Text, Starts, States),
    ( Max == many -> More = -1 ; More is Max - Min ),
    more_rounds(More, Pattern, Text, States, States, Ends).
advance(not_before(Pattern), Text, Starts, Ends) :- !,
    advance(before(Pattern), Text, Starts, Unwanted), ord_subtract(Starts, Unwanted, Ends).
advance(not_after(Pattern), Text, Starts, Ends) :- !,
    advance(after(Pattern), Text, Starts, Unwanted), ord_subtract(Starts, Unwanted, Ends).
advance(after(Pattern), text(Doc, First, Last), Starts, Ends) :- !,
    Starts = [Earliest-_|_], last(Starts, Latest-_),
    width(Pattern, Width), Low is max(First, Earliest - Width),
    findall(At-[], between(Low, Latest, At), Earlier),
    advance(Pattern, text(Doc, First, Last), Earlier, Reached),
    findall(At-Marks, (member(At-Marks, Starts), memberchk(At-_, Reached)), Ends).
advance(Pattern, Text, Starts, Ends) :-
    findall(End, (member(Start, Starts), step(Pattern, Text, Start, End)), All), sort(All, Ends).

rounds(0, _, _, States, States) :- !.
rounds(Count, Pattern, Text, Starts, Ends) :-
    advance(Pattern, Text, Starts, States), Left is Count - 1,
    ( States == Starts -> Ends = States ; rounds(Left, Pattern, Text, States, Ends) ).

more_rounds(Count, _, _, Fresh, Seen, Seen) :- ( Count =:= 0 ; Fresh == [] ), !.
more_rounds(Count, Pattern, Text, Starts, Seen, Ends) :-
    advance(Pattern, Text, Starts, States), ord_subtract(States, Seen, Fresh), ord_union(Seen, Fresh, Known),
    Left is Count - 1, more_rounds(Left, Pattern, Text, Fresh, Known, Ends).

step(Word, Text, Start, End) :-
    atom(Word), step(token([word([Word])]), Text, Start, End).
step(token(Tests), text(Doc, _, Last), At-Marks, Next-Marks) :-
    At =< Last, \+ memberchk(stop(At), Marks),
    forall(member(Test, Tests), passes(Test, Doc, At)), Next is At + 1.
step(line(start), text(Doc, _, Last), At-Marks, At-Marks) :-
    At =< Last, property(Doc, At, at(line_start)).
step(line(end), text(Doc, First, _), At-Marks, At-Marks) :-
    At > First, \+ memberchk(until(At), Marks), Previous is At - 1, property(Doc, Previous, at(line_end)).
step(before(Pattern), Text, At-Marks, At-Marks) :-
    advance(Pattern, Text, [At-[]], Ends), Ends \== [].
step(until(Stop), text(Doc, First, Last), At-Marks, End-Marks) :-
    At =< Last, advance(Stop, text(Doc, First, Last), [At-[until(At)]], Ends), Ends == [], Next is At + 1,
    ( between(Next, Last, Found), step(before(Stop), text(Doc, First, Last), Found-[], _) -> End = Found
    ; End is Last + 1
    ).
step(class(Name), text(Doc, _, Last), At-Marks, End-Marks) :-
    At =< Last, class(Name, Key, _), words(Doc, Key, At, [Word]), class_member(Name, Word, Rest),
    length(Rest, More), Second is At + 1, Final is At + More, Final =< Last,
    words(Doc, Key, Second-Final, Rest), End is Final + 1.
step(regex(Source, Flags), text(Doc, _, Last), At-Marks, End-Marks) :-
    needs_facts(Doc, regex(Source)), regex_span(Doc, At, regex(Source, Flags), Final),
    Final =< Last, End is Final + 1.
step(Named, Text, At-Marks, End-Marked) :-
    named(Named, Name, Pattern),
    (   memberchk(given(Name, Place), Marks)
    ->  edges(Place, At, Last), End is Last + 1,
        advance(Pattern, Text, [At-[stop(End)|Marks]], Ends), member(End-Reached, Ends),
        selectchk(stop(End), Reached, Inner)
    ;   advance(Pattern, Text, [At-Marks], Ends), member(End-Inner, Ends), Last is End - 1
    ),
    ( place(At, Last, Taken) -> mark(Name, Taken, Inner, Marked) ; Marked = Inner ).

% A name that one match binds several times takes each of its places in turn.
mark(Name, _, Marks, Marks) :- memberchk(Name=_, Marks).
mark(Name, Place, Marks, Marked) :-
    ( selectchk(Name=_, Marks, Others) -> true ; Others = Marks ), msort([Name=Place|Others], Marked).

passes(not(Test), Doc, At) :- !, \+ passes(Test, Doc, At).
passes(Test, Doc, At) :- Test =.. [Key, Values], member(Value, Values), has(Key, Value, Doc, At), !.

has(length, Range, Doc, At) :- !,
    property(Doc, At, length(Length)), edges(Range, Low, High), between(Low, High, Length).
has(in, Zone, Doc, At) :- !, scope(Doc, Zone, Part), inside(Part, At).
has(class, Name, Doc, At) :-
    class(Name, _, Longest), !, text_of(Doc, Last), Low is max(1, At - Longest + 1), between(Low, At, Start),
    step(class(Name), text(Doc, 1, Last), Start-[], End-_), End > At.
has(Key, Value, Doc, At) :- Property =.. [Key, Value], property(Doc, At, Property).

% At least as many tokens as a pattern can take.
width(Parts, Width) :-
    is_list(Parts), !, findall(W, (member(Part, Parts), width(Part, W)), Widths), sum_list(Widths, Width).
width(one_of(Options), Width) :- !,
    findall(W, (member(Option, Options), width(Option, W)), Widths), max_list(Widths, Width).
width(repeat(_, Max, Pattern), Width) :- integer(Max), !, width(Pattern, One), Width is Max * One.
width(pattern(Name), Width) :- !, pattern(Name, Pattern), width(Pattern, Width).
width(class(Name), Width) :- !, class(Name, _, Width).
width(Named, Width) :- named(Named, _, Pattern), !, width(Pattern, Width).
width(Pattern, Width) :-
    ( memberchk(Pattern, [repeat(_, _, _), until(_), regex(_, _)]) -> Width = 1000000000 ; Width = 1 ).
