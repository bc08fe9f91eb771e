"""Everyday ways to propose, insist, ask and take one's leave."""

PROPOSE = """how about Monday? | what about 7 pm? | Friday? | maybe Thursday? | would Monday work for you?
    | does 3 pm suit you? | are you free on Friday? | can we do Thursday instead? | shall we say 9 am?
    | let's try Monday | why don't we meet on Friday? | I suggest Thursday | I propose 4 pm | is 8 pm possible?
    | any chance of Monday? | I was thinking of Friday | Monday is no good, so how about Friday? | perhaps 5 pm then
    | not 7 pm, but I could do 8 pm | that's taken, but 4 pm is open | the closest I have is 2 pm | I can offer 6 pm
    | we do have an opening at 10 am, if that helps | it's gone, but there is another one you could have
    | the only thing left is the deluxe one, at extra cost | I could give you a different one instead
    | would you take 40 dollars? | I'll give you 30 | I can offer you 50 | my best price is 70 | make it 60
    | I could come down to 80 | I can go up to 45 | that's too much, how about 35? | too low, I need 90
    | I'm asking 100 for it | it costs 120 dollars | it's yours for 75 | meet me at 50? | 40 dollars
    | would you do 25? | no, but I'd pay 20 | I'd like to book for 2 people | hello, I want to make a reservation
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
    | I'll lower it to 95 | let's call it 50 | say 45? | I'd accept 90 | I'd part with it for 80 | I want 200 for it
    | the price is 150 | 30 cash, right now | let's meet halfway at 55 | shall we split it?
    | I'll pay that if you add something | it's a deal only if you include the case
    | you can have it provided I get the other | may I have that one? | I'd like to reserve for 4
    | we are a group of 5 | I'm calling to book a place | any chance of something bigger?
    | would a nicer one be possible? | we'd settle for anything you have there | any openings on Monday?
    | got anything on Friday? | is anyone around on Thursday? | what's Monday looking like? | Friday, then?
    | Thursday would be best for me | could you squeeze us in at 6 pm? | can you fit us in at noon?
    | we were hoping for 7 pm | we're aiming for 8 pm | put us down for 4 at 6 pm, if you can | there will be 3 of us
    | party of 6 | just the 2 of us | I'm after one for 2 | we need space for 5 tomorrow
    | I was wondering whether you might have one | I would like to enquire about a booking for 4
    | would it be possible to come at 5 pm? | we could push it to 8 pm | we can come earlier, say 5 pm
    | we're flexible, so try 6 pm | make it 9 am instead | 4 pm works too, if you have it | can't you do 6 pm?
    | couldn't we have the other one? | isn't there a bigger one? | you wouldn't have a spare one, would you?
    | if not, is there a better one? | we're not fussy, could we use that instead?
    | we don't mind where, is that free? | I don't mind paying more for a better one
    | I'll pay extra if you have something nicer | we'd splash out on something fancy
    | stick us on a larger one if that helps | a larger one would be fine too | we could always use the other one
    | is that an option? | is that going spare? | is it part of the package? | does it come with that?
    | is that covered? | mind if I take that? | do you mind if I have it? | would it be ok if I took it?
    | dibs on that | I'll have that one, if it's all the same to you | I'd love to have that, if I may
    | I could really use that | I'd also like that | can I grab that? | let me have that one | I'd be glad of that
    | I want my money back | just give me a refund | I'd like to exchange it | could you fix it?
    | any way of getting it replaced? | could I get something for my trouble? | will you pay for it?
    | can you arrange that for me? | could you sweeten the deal? | throw that in and we have a deal
    | add that and I'll pay your price | I'd pay the full amount if it came with one | only if I get the other one
    | as long as I can keep that | on one condition: I get that | in return I'd want the other
    | I'll trade you this for that | want to swap? | this for you, that for me
    | how about you take this and I take that? | I could let you have the other in exchange | let's go halves
    | could we go fifty-fifty? | why don't we share it? | let's split the difference | meet me in the middle
    | let's compromise at 60 | my booking was cancelled and I need a new one | it has broken, can you help?
    | I have a problem with my order | there's a gap at 3 pm | I've got space at 9 am | there's one going at 5 pm
    | 6 pm is still open | the earliest I have is Monday | all I have left is 8 pm | the best I can do is another one
    | I can do a different one instead | what I can offer is a credit | we do have a deluxe one, for a surcharge
    | those are gone, though there's another kind | I can't do that, but here's an alternative | may I suggest 7 pm?
    | might I interest you in another one? | would 2 pm be any good? | could you come a bit later, at 8 pm?
    | if you can wait until 9 pm, I have one | I could put you somewhere else | there's always the other one
    | I'll need a deposit first | could I take your card? | it pays 50 | we'd start you on 40 | I'm looking for 90
    | I'm after 80 | I was hoping to get 70 | 60 and it's yours | I'd let it go for 85 | the tag says 120
    | it's going for 95 | 150 or near offer | I could knock off a bit, 110 | I'll shave it to 100 | I'll drop to 75
    | for you, 65 | how's 55? | 45, what do you say? | would 35 tempt you? | I'll bump it up to 50 | I'll go to 60
    | I'll come up a little, to 70 | I've got 40 in my pocket | I reckon it's worth 30 | it's a bit worn, so 25
    | it's in great shape, so I'd want 90 | I can't do 80, but I can do 70 | 90 is steep, would you take 60?
    | 20 is too low, but I'd do 45 | come on, 50 | I am prepared to offer 65 | would you be willing to accept 55?
    | that? | that, maybe? | let's share it | let's have that | could you do 8 pm? it's full until then
    | those are gone, however another is open if you'll pay more | do you have anything in a higher range?
    | have you got something posh? | maybe you have one with more space? | what about one for a big group? | offer
    | propose | suggest | request | counter | bid"""

INSIST = """the price is not up for discussion | I'm not changing my offer | I won't drop the price
    | that's my final offer | 65 is my last word | take it or leave it | my price is firm | the price is fixed
    | it's not negotiable | I won't budge | I'm not moving on that | I'm holding at 70 | I'm staying at 40
    | I'll stick with 50 | my offer stands | I stand by my price | 80 and not a penny less | 30 and not a cent more
    | I can't go any higher | I can't go any lower | I can't go lower than 55 | I won't pay more than 45
    | 60 is my limit | 90 is my bottom line | 35 is all I have | 75 is the best I can do | that's the most I can pay
    | that's the least I'll take | still 100 | like I said, 50 | no more discounts | no, it stays at 85 | 40 tops
    | I must insist | I really need it | I have to have it | it's essential for me | final offer | 70, end of story
    | 50, period | 80 firm | it's 90 or nothing | 45 and that's it | I said 60 and I meant it
    | the price is the price | I'm standing firm | I'm sticking to my guns | I'm digging my heels in
    | I'm not shifting | I'm not coming down | I'm not going up | there's no wiggle room | 55 is as high as I go
    | 85 is as low as it gets | 40 is my ceiling | 75 is my floor | that's rock bottom | I'm maxed out at 65
    | 30 is my absolute maximum | 95 is my minimum | that's all I've got on me | I only brought 50
    | not a dollar over 60 | nothing under 80 | I refuse to go any lower | I'm done haggling, it's 70
    | my offer remains 45 | the price remains unchanged | it's still 90, sorry | same offer as before
    | you heard me, 60 | I've already come down enough | I am unable to improve on my offer | I won't take less
    | I can't do better than that | I need that | I need it too | I need all of it | I need every bit of it
    | I truly need it | I'm desperate for it | I depend on it | I'm relying on it | I'm counting on that
    | I can't do without it | I can't manage without that | I won't survive without it | it's a must for me
    | it's vital | that one is non-negotiable | it's my top priority | I absolutely must have it | I have to keep it
    | sorry, but I need it myself | it's the one thing I need | that's the one I want | I still want it
    | I wanted that too | I was hoping for that myself | I had my eye on it | I rather fancied that myself
    | I'd like that as well, actually | I was planning to use it | I'd hate to lose it | it has to be today | insist
    | hold | claim"""

ASK = """what would you like? | what do you have in mind? | when would suit you? | which one do you prefer?
    | what time were you thinking of? | where would you like to be? | tell me what you'd prefer | any preference?
    | sure, when and where? | what else do you have? | what are the options? | are there any alternatives?
    | do you have any other times? | is there anything earlier or later? | when do you have space?
    | which days are free? | what can you offer? | how much is it? | what's your price? | what are you asking for it?
    | what would you pay? | make me an offer | what's your best price? | understood, anything else I can try?
    | no problem, would you like something else? | ok, what would work better? | that's fine, any other ideas?
    | I see, can I look for another option? | no worries, what else can I do for you? | how can I help?
    | fair enough, let me know what you'd like instead | could we come at a different time?
    | what's the asking price? | what does it go for? | how much do you want? | name your price
    | what's it going to cost me? | what else is open? | what other slots are there? | tell me what's still available
    | when could we come instead? | is some other time possible? | when is your next opening?
    | happy to help, what time and which place? | of course, tell me the details | when would you like to come?
    | noted, is there something else you'd consider? | that's a pity, what would suit you better?
    | not to worry, shall I check something else? | got it, do you want to try another?
    | I understand, any other requests? | what else have you got? | anything else? | any other options?
    | what else do you fancy? | do you need anything more? | is there something else you'd like? | what's left?
    | what have you got, then? | when have you got something? | when can you fit us in? | what times do you have?
    | any other slots? | anything sooner? | anything later on? | what about a different time?
    | we're flexible, what's open? | give me some other times | let me know what's free
    | could you tell me which times remain? | is there no other time? | don't you have anything else?
    | could you look again? | what do you suggest instead? | how much? | what's the damage?
    | what are you after for it? | what will it set me back? | what's it going for?
    | how much are you looking to get? | give me a number | tell me the price | I'd like to know the price
    | may I ask what it costs? | I saw your ad, how much is it? | I couldn't see a price, what is it?
    | what time and where? | which time suits you, and do you have a preference? | just tell me when and where
    | I'll need a time and a place | when should we expect you? | no problem at all, how else can I help?
    | that's all right, what would you prefer? | ok, what would you like to do? | gotcha, want to try something else?
    | understood | noted | that's understandable | fair enough, anything else?
    | no pressure, is there another way I can help? | not a problem, we can look at other options
    | sorry about that, what else might work? | let's find something else, then | what can you do for me?
    | if not then, when? | no worries at all | that's quite all right"""

THANK = """thanks | thank you | thank you very much | thanks a lot, bye | many thanks | cheers | much appreciated
    | great, thanks | brilliant, see you then | see you soon | goodbye | bye | have a nice day | bye for now
    | thanks for sorting that out | you've been very helpful | wonderful, looking forward to it
    | I can't wait, thanks | pleasure doing business with you | I appreciate it, take care | that's all, thank you
    | you're welcome, enjoy | thanks so much, see you tomorrow | super, thanks a million | lovely, bye bye
    | that's everything, goodbye | fantastic, we'll see you there | thank you kindly | I'm very grateful
    | until tomorrow, then | have a good evening | nothing else, thanks, bye | ta | cheers, mate | thanks a bunch
    | thanks heaps | you're a star | you're a lifesaver | legend, thanks | much obliged | awesome, see you
    | catch you later | see you then | we'll be there, thanks | that's all I needed | nothing more, thank you
    | I couldn't be happier, thanks | I can't thank you enough | no, that's all, bye
    | I am most grateful for your assistance | we look forward to it | all the best | take care | safe travels
    | enjoy your stay | have a good trip | good night | that's settled, then | we're all done, thanks
    | glad we worked it out | nice dealing with you | that's me sorted, the rest is yours | I have all I need
    | I don't want anything more | that's all I need | that will be all"""

LEAVE = """then I don't need a booking | we're finished here | I won't be needing it, then | that's the end of that
    | forget it | never mind | never mind then, bye | I give up | let's leave it | let's call it off | let's drop it
    | I'll go elsewhere | we'll look somewhere else | I'll try another place | maybe next time | some other time then
    | thanks anyway | oh well, thanks for trying | too bad, goodbye | what a shame, bye | we can't agree, so I'm off
    | I'm walking away | I'm out | this isn't going to work | we won't book after all | don't bother
    | no thanks, I'll leave it there | I have nothing else to offer | I've run out of options
    | it looks like we can't find anything | then there's no deal, goodbye | I'll keep it and find another buyer
    | I'll keep looking | cancel the whole thing | nothing works for us, so we'll skip it | no point going on
    | I'll take my business elsewhere | I'll ring around | I'll shop around | we'll make other plans
    | we'll stay at home then | in that case we won't come | I'll have to pass, goodbye | I'm no longer interested
    | I've changed my mind, bye | I'm done here | I'm leaving | we're too far apart | let's stop here
    | the deal is off | it's not for sale at that price, goodbye | I'd sooner keep it | someone else will pay more
    | I'm not buying it, good luck | sorry we couldn't work it out | sorry to have wasted your time
    | no luck today then, bye | that's a pity, thanks all the same | ok, no booking then | I'm out of ideas
    | scrap it | I'm off | I'm out of here | see you, I'm done | get lost | forget about it | screw it | oh well
    | that's that, then | so much for that | I'll leave it | I'll leave it, thanks | I'll pass, bye | I won't bother
    | it's not worth the hassle | it wasn't meant to be | we'll try our luck elsewhere | we'll go next door
    | we'll find another place | I'll call someone else | we'll just order in | we'll cook at home instead
    | I guess we'll go without | I'll make my own arrangements | I'll find a cheaper one
    | there are plenty of others for sale | I'll buy one online | good luck selling it | I hope you find a buyer
    | I'll hang on to it | I'll wait for a better offer | I'll sell it to someone else
    | I have other people interested | it's going back in the garage | I'm taking it off the market | no sale
    | no deal, bye | we're at an impasse | we're getting nowhere | we're going round in circles
    | you're wasting my time | this is pointless | let's agree to disagree | we'll never agree
    | I don't think we can make a deal | I withdraw | I'm pulling out | I'm backing out
    | I've decided to go with someone else | I won't pursue this further | I'll stay where I am
    | I'll be making a complaint, goodbye | you've lost a customer | you'll be hearing from my lawyer
    | none of that works, so never mind | don't worry about it, bye | no worries, we'll go somewhere else
    | thanks for checking anyway | thank you for your time, but I'll look elsewhere
    | I appreciate your help, but we'll leave it | I shall have to make other arrangements | perhaps another day
    | we'll try again next week | cancel my request | leave | give up | walk away | hang up | quit | withdraw
    | then it's a no from me, goodbye | then it stays with me | that's out of my range, have a good day"""
