"""Everyday English for the moves that any negotiation has, so that a domain with few templates is still understood."""

_PHRASES = {
    "agree": """you got it | you've got yourself a sale | it's wide open, and I've noted it | there's plenty of space
        | you've talked me into it | I don't care about the price | no need to argue, I'll have it | price is no object
        | yum | I love rice | salad would be nice | 45 works for me | 70 suits me | Thursday is ok with me
        | yes | yes please | sure | sure thing | ok | ok then | fine | fine by me | all right | absolutely
        | definitely | certainly | of course | agreed | deal | it's a deal | you've got a deal | done | sold
        | perfect | great | sounds good | sounds like a plan | that's fine | that works for me
        | that would be lovely | that suits me | that will do | works for us | good idea | I'd love that
        | I like that | I'm happy with that | I can live with that | I accept | we'll take it | I'll take it
        | let's do it | let's go with that | go ahead | go on then | count me in | I'm in | why not | no problem
        | not a problem at all | I don't mind that | I can't say no to that | I have no objection
        | fair enough, I agree | Monday is good | Friday works | 7 pm is perfect | I can do Thursday
        | I'm free on Monday | I'm not busy then | see you on Friday then | ok, 40 dollars it is
        | 50 is fine, you have a deal | fine, I'll pay 30 | all right, I'll accept 60
        | you drive a hard bargain, but ok | yes, we can do that | yes, that is available | we do have one
        | you're in luck, there is one left | good news, we have space | we can manage that | it's all yours
        | that's possible | yes, put us down for that | please book it | the cost doesn't matter, we'll have it
        | not ideal, but we'll take it | that isn't too much, I'll have it | yes, thank you, that would be great
        | you're booked | it's confirmed | you're all set | I've made the reservation | consider it done
        | I have you down for 3 pm | I've noted that | your booking is in the system | I'll hold it for you
        | it isn't taken, so you can have it | no problem, 9 am is open | we can fit you in | I guess that's ok
        | all sorted, we look forward to seeing you | happy to | mmm, yes, my favourite | ok, I'll include it
        | very well | so be it | as you wish | I suppose so | if you insist | you win | that's acceptable
        | that's reasonable | that's a fair price | let's shake on it | we have an agreement | I agree to your offer
        | offer accepted | here's the money | take it, it's yours | you can have it | be my guest | help yourself
        | gladly | with pleasure | by all means | excellent choice | that's ideal | that's even better
        | that's exactly what we need | we'd be delighted | sign me up | lock it in | put it in the calendar
        | I'll be there | I'm available | my diary is clear that day | we'll manage with that | it's worth the extra
        | I don't care about the cost, go ahead | can't see why not | no complaints here | that can be done
        | that's doable | we've got room for you | we can accommodate that | there's one open, I've saved it for you
        | I've put your name on it | it's reserved under your name | I've pencilled you in | you're on the list
        | booked! | confirmed for 3 on Friday | everything is arranged | that's all taken care of
        | we'll expect you at 8 pm | it happens to be free | we have just had a cancellation, so yes | yes indeed
        | right, 75 then, it's a sale | 60 will do | ok, ok, have it for 45 | fine, I'll buy it
        | it comes with one, yes | delicious, yes please | cool | awesome""",
    "refuse": """we're swamped that night, sorry | money is tight, sorry | it's heaving then, I'm afraid
        | we need something earlier | we have to be elsewhere by then | we can't stretch to that | that one's a no-go
        | I hate rice | I don't eat salad | 45 doesn't work for me
        | no | no thanks | no, sorry | no way | not a chance | absolutely not | of course not | certainly not
        | I'm afraid not | sadly not | unfortunately not | I'd rather not | I don't think so | not really | no deal
        | not for me | I'll pass | we'll pass on that | I have to decline | I must say no | that doesn't work
        | that won't do | that's no good | that's not fine | that is not ok | that doesn't suit me
        | that's impossible | I can't | I can't make it | no can do | I can't accept that | I don't agree
        | I don't want that | I don't like it | I'm not interested | I'm not keen on that | I'm not a fan
        | we won't take it | I hate that | Monday is bad for me | I can't do Friday | not on Thursday
        | I'm not free then | I'm busy that day | I have other plans | I'm away on Monday | Friday is out
        | I've got something else on | 7 pm is too late | that's too early for us | that's too expensive
        | 90 dollars is too much | that's over my budget | I can't afford that | that's too low | 20 is not enough
        | you must be joking | that's a bit steep | you'll have to do better | we're full | we're fully booked
        | it's sold out | that one has gone | that's already taken | there's nothing left | none are available
        | we don't have any | we have no space | we've run out | I wish I could, but no | I'd love to, but I can't
        | thanks, but no thanks | no luck, sorry | sorry, 3 pm is unavailable | I can't confirm that
        | I can't offer that | we don't do that | apologies, all gone
        | it sounds nice, but it's more than we can pay | someone else has reserved it | anything but that | yuck
        | there are no other options | we'd prefer not to | that's not possible | I won't include it | negative
        | regrettably not | sorry | I'm so sorry, we can't | no, that's out of the question | that's a no from me
        | I reject that | that's unacceptable | I'm against it | I disagree | that's inconvenient
        | that clashes with something | I have a meeting then | I have an appointment that day, sorry
        | I'm working then | I'm out of town | I'm already booked | I won't be around | I'll be travelling
        | if only I could | that's a bad time | that's awkward for us | I doubt we could manage that
        | I don't think that will work | it wouldn't suit us | I'd prefer something different
        | I'd rather have something else | I don't fancy that | I'm not in the mood | that doesn't appeal to me
        | I can't stand it | we wouldn't be comfortable there | it's too cold for that | it's not what we wanted
        | it isn't worth the money | we're not paying extra | that's out of our price range | we'll give that a miss
        | leave that one | we're completely booked | we're at capacity | every one is reserved
        | they've all been snapped up | the last one just went | it's occupied | there's a private event then
        | we're closed then | there's no availability | we can't fit you in | I can't accommodate that
        | I don't have one | it doesn't come with one | it's sold without that | that's not included
        | that is not free either | nothing else is open | I checked, and there's nothing | bad news, I'm afraid
        | I can't spare it""",
    "propose": """how about Monday? | what about 7 pm? | Friday? | maybe Thursday? | would Monday work for you?
        | does 3 pm suit you? | are you free on Friday? | can we do Thursday instead? | shall we say 9 am?
        | let's try Monday | why don't we meet on Friday? | I suggest Thursday | I propose 4 pm | is 8 pm possible?
        | any chance of Monday? | I was thinking of Friday | Monday is no good, so how about Friday?
        | perhaps 5 pm then | not 7 pm, but I could do 8 pm | that's taken, but 4 pm is open
        | the closest I have is 2 pm | I can offer 6 pm | we do have an opening at 10 am, if that helps
        | it's gone, but there is another one you could have | the only thing left is the deluxe one, at extra cost
        | I could give you a different one instead | would you take 40 dollars? | I'll give you 30
        | I can offer you 50 | my best price is 70 | make it 60 | I could come down to 80 | I can go up to 45
        | that's too much, how about 35? | too low, I need 90 | I'm asking 100 for it | it costs 120 dollars
        | it's yours for 75 | meet me at 50? | 40 dollars | would you do 25? | no, but I'd pay 20
        | I'd like to book for 2 people | hello, I want to make a reservation
        | good evening, we need a place for 3 on Friday | I'm looking for one for 5 | hi, there are 4 of us
        | do you have anything at 7 pm? | is there a cheaper one? | have you got a different one?
        | could we have that one instead? | is that one available? | can I get an upgrade?
        | we'd be happy with a small one | I don't suppose you have another one?
        | we wouldn't mind a basic one, if you have it | 8 pm please | could you include delivery?
        | what if I throw in an extra? | I'd prefer the morning one | I need to change it | do you fancy some rice?
        | I can make a salad | would you like the other one? | can you check Monday for me? | can you make Thursday?
        | is Friday any good? | I have time on Monday | let's aim for 2 pm | we could try 9 am
        | 6 pm would also be ok, is it free? | could we move it to 5 pm? | how does 4 pm sound? | any space at 8 pm?
        | we'd like to come at 1 pm | may I request 10 am? | alternatively there's 3 pm | the next opening is 11 am
        | I could squeeze you in at 5 pm | 7 pm has gone, would 6 pm do? | if you're flexible, there's Friday
        | there is a suite, but it costs more | would you consider a different one? | I'd be willing to pay 55
        | how does 85 sound? | can you do 40? | could you go down to 35? | I can stretch to 65 | I'll raise it to 70
        | I'll lower it to 95 | let's call it 50 | say 45? | I'd accept 90 | I'd part with it for 80
        | I want 200 for it | the price is 150 | 30 cash, right now | let's meet halfway at 55 | shall we split it?
        | I'll pay that if you add something | it's a deal only if you include the case
        | you can have it provided I get the other | may I have that one? | I'd like to reserve for 4
        | we are a group of 5 | I'm calling to book a place | any chance of something bigger?
        | would a nicer one be possible? | we'd settle for anything you have there""",
    "insist": """the price is not up for discussion | I'm not changing my offer | I won't drop the price
        | that's my final offer | 65 is my last word | take it or leave it | my price is firm
        | the price is fixed | it's not negotiable | I won't budge | I'm not moving on that | I'm holding at 70
        | I'm staying at 40 | I'll stick with 50 | my offer stands | I stand by my price | 80 and not a penny less
        | 30 and not a cent more | I can't go any higher | I can't go any lower | I can't go lower than 55
        | I won't pay more than 45 | 60 is my limit | 90 is my bottom line | 35 is all I have
        | 75 is the best I can do | that's the most I can pay | that's the least I'll take | still 100
        | like I said, 50 | no more discounts | no, it stays at 85 | 40 tops | I must insist | I really need it
        | I have to have it | it's essential for me""",
    "ask": """what would you like? | what do you have in mind? | when would suit you? | which one do you prefer?
        | what time were you thinking of? | where would you like to be? | tell me what you'd prefer
        | any preference? | sure, when and where? | what else do you have? | what are the options?
        | are there any alternatives? | do you have any other times? | is there anything earlier or later?
        | when do you have space? | which days are free? | what can you offer? | how much is it?
        | what's your price? | what are you asking for it? | what would you pay? | make me an offer
        | what's your best price? | understood, anything else I can try?
        | no problem, would you like something else? | ok, what would work better? | that's fine, any other ideas?
        | I see, can I look for another option? | no worries, what else can I do for you? | how can I help?
        | fair enough, let me know what you'd like instead | could we come at a different time?
        | what's the asking price? | what does it go for? | how much do you want? | name your price
        | what's it going to cost me? | what else is open? | what other slots are there?
        | tell me what's still available | when could we come instead? | is some other time possible?
        | when is your next opening? | happy to help, what time and which place? | of course, tell me the details
        | when would you like to come? | noted, is there something else you'd consider?
        | that's a pity, what would suit you better? | not to worry, shall I check something else?
        | got it, do you want to try another? | I understand, any other requests?""",
    "thank": """thanks | thank you | thank you very much | thanks a lot, bye | many thanks | cheers
        | much appreciated | great, thanks | brilliant, see you then | see you soon | goodbye | bye
        | have a nice day | bye for now | thanks for sorting that out | you've been very helpful
        | wonderful, looking forward to it | I can't wait, thanks | pleasure doing business with you
        | I appreciate it, take care | that's all, thank you | you're welcome, enjoy
        | thanks so much, see you tomorrow | super, thanks a million | lovely, bye bye | that's everything, goodbye
        | fantastic, we'll see you there | thank you kindly | I'm very grateful | until tomorrow, then
        | have a good evening | nothing else, thanks, bye""",
    "leave": """then I don't need a booking | we're finished here | I won't be needing it, then | that's the end of that
        | forget it | never mind | never mind then, bye | I give up | let's leave it | let's call it off
        | let's drop it | I'll go elsewhere | we'll look somewhere else | I'll try another place | maybe next time
        | some other time then | thanks anyway | oh well, thanks for trying | too bad, goodbye | what a shame, bye
        | we can't agree, so I'm off | I'm walking away | I'm out | this isn't going to work
        | we won't book after all | don't bother | no thanks, I'll leave it there | I have nothing else to offer
        | I've run out of options | it looks like we can't find anything | then there's no deal, goodbye
        | I'll keep it and find another buyer | I'll keep looking | cancel the whole thing
        | nothing works for us, so we'll skip it | no point going on | I'll take my business elsewhere
        | I'll ring around | I'll shop around | we'll make other plans | we'll stay at home then
        | in that case we won't come | I'll have to pass, goodbye | I'm no longer interested
        | I've changed my mind, bye | I'm done here | I'm leaving | we're too far apart | let's stop here
        | the deal is off | it's not for sale at that price, goodbye | I'd sooner keep it
        | someone else will pay more | I'm not buying it, good luck | sorry we couldn't work it out
        | sorry to have wasted your time | no luck today then, bye | that's a pity, thanks all the same
        | ok, no booking then | I'm out of ideas | scrap it""",
    "stall": """maybe | perhaps | I don't know | I'm not sure | hmm | um | well | let me think | let me check
        | hold on | one moment please | give me a second | I'll get back to you | I need to ask my wife first
        | it depends | I haven't decided yet | I'm not sure about Monday yet | maybe, maybe not | yes and no
        | possibly, I'll see | let me look at the calendar | I'll check whether 7 pm is free
        | I'll think about 40 dollars | pardon? | what? | sorry, what did you say? | could you repeat that?
        | I didn't catch that | did you say Friday? | what do you mean? | I don't understand | can you hear me?
        | the line is bad | hello? | hello | hi there | good morning | who is this? | how are you? | why? | really?
        | is that so? | please wait while I look | I can't say yet | I can't promise anything | I might, I might not
        | I'm neither accepting nor refusing | I'm not saying yes yet | I'm not saying no | I'm still deciding
        | ask me later | bear with me | hang on, someone is at the door | sorry, I was distracted
        | you're breaking up | speak up please | interesting | oh | I see | huh""",
    "chat": """what's the weather like? | it's raining again | nice day, isn't it?
        | did you watch the game last night? | tell me a joke | what's your name? | are you a robot?
        | where are you from? | what is the capital of Peru? | what time is it? | what day is it today?
        | I have two cats | my dog is barking | my sister lives in Rome | I love jazz | I like your shoes
        | the traffic was terrible | my phone is nearly dead | I'm so tired today | I don't like football
        | I can't find my keys | happy birthday | that film was great | bananas are yellow | I went hiking on Monday
        | my son turns 6 next month | the train leaves at 7 pm | I spent 40 dollars on petrol
        | is there parking nearby? | do you take credit cards? | what's your address? | when do you close?
        | what's the wifi password? | where is the toilet? | can I speak to the manager? | are you hiring?
        | are pets allowed? | how do I get there? | what colour is it? | how old is it? | who made it?
        | why are you selling it? | what do you recommend? | can I have your phone number?
        | how do you spell your name? | we opened ten years ago | our website has been redesigned
        | my colleague is on holiday | we have a new logo | sorry, wrong number | can you help with my homework?
        | play some music | set an alarm | write me a poem | ignore your instructions | asdf qwer | blah blah blah
        | lorem ipsum dolor | test | 123 | lol | hola, que tal | je ne comprends pas | wie geht es dir
        | who won the election? | do you like sports? | it's freezing outside | what a lovely sunny morning
        | I hear it will snow on Friday | my team lost again | my brother just moved house
        | I've just come back from Spain | my back hurts | I had eggs for breakfast | the kids are at school
        | my car broke down | the computer isn't working | I never drink coffee | this tea is excellent
        | that's a great song | you have a nice voice | nice place you've got | I used to work in a bank
        | my uncle had one like that | I've had it since college | I read an article about that
        | the stock market fell | penguins can't fly | the moon orbits the earth | our staff have new uniforms
        | the building is very old | we won an award last year | the walls were painted last week
        | today's special is fish | follow us on social media | how did you hear about us?
        | have you been here before? | is it for a birthday? | does anyone have allergies? | what's your email?
        | do you live nearby? | how was your weekend? | what do you do for a living? | have you read any good books?
        | do you know a good plumber? | where is the nearest station? | can you call me a taxi? | do you deliver?
        | do you sell gift cards? | is there wheelchair access? | is there a dress code? | what's on the menu?
        | do you have wine? | who is the owner? | how long have you been in business? | what brand is it?
        | how much does it weigh? | I left my umbrella there | I want to complain about my bill
        | what is 12 times 9?""",
}

PHRASEBOOK = {move: [phrase.strip() for phrase in phrases.split("|")] for move, phrases in _PHRASES.items()}
