/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The extension's spellings and words, on which users' programs and images depend. Add lines for
   a new instruction or operand value; never change one. */

bltu x8, x4, .+80                                 # 04446863
bltu x7, x31, .+3268                              # 4df3e2e3
bltu x30, x24, .-660                              # d78f66e3
bgeu x6, x31, .-3632                              # 9df37863
bgeu x24, x27, .-4064                             # 83bc7063
bgeu x28, x17, .-348                              # eb1e72e3
ctz x6, x20                                       # 601a1313
ctz x1, x1                                        # 60109093
ctz x1, x0                                        # 60101093
bn.addv.16h w24, w13, w27                         # 07b68c5b
bn.addv.16h w1, w14, w28                          # 07c700db
bn.addv.16h w31, w14, w22                         # 07670fdb
bn.subv.16h w14, w14, w29                         # 47d7075b
bn.subv.16h w18, w1, w26                          # 47a0895b
bn.subv.16h w6, w11, w18                          # 4725835b
bn.shv.16h w7, w21 << 27                          # 075df3db
bn.shv.16h w12, w19 >> 18                         # 4739765b
bn.shv.16h w31, w25 << 2                          # 07917fdb
bn.trn1.16h w30, w15, w25                         # 0797df5b
bn.trn1.16h w26, w11, w23                         # 0775dd5b
bn.trn1.16h w23, w5, w28                          # 07c2dbdb
bn.trn2.16h w6, w10, w25                          # 4795535b
bn.trn2.16h w23, w31, w1                          # 461fdbdb
bn.trn2.16h w30, w2, w19                          # 47315f5b
bn.shva.8s w25, w10 >> 10                         # 00a50cd7
bn.shva.16h w14, w0 >> 12                         # 02060757
bn.shva.8s w14, w25 >> 22                         # 019b0757
bn.cmpltv.8s w22, w29, w17                        # 011e9b57
bn.cmpltv.16h w0, w24, w8                         # 028c1057
bn.cmpltv.8s w13, w27, w3                         # 003d96d7
bn.anyv.8s w30, x23, x12                          # 00cbaf57
bn.anyv.16h w26, x31, x22, FG1                    # 836fad57
bn.anyv.8s w26, x22, x0                           # 000b2d57
bn.mulvec w21, w29, w1                            # 001edad7
bn.mulvec w14, w11, w11                           # 00b5d757
bn.mulvec w5, w16, w2                             # 002852d7
bn.mulvec32 w4, w5, w1                            # 4012d257
bn.mulvec32 w28, w0, w17                          # 41105e57
bn.mulvec32 w15, w17, w7                          # 4078d7d7
bn.broadcast w11, x22                             # 000b45d7
bn.broadcast w18, x4                              # 00024957
bn.broadcast w10, x10                             # 00054557
bn.lshi w16, w10, w17 << 150                      # 97153857
bn.lshi w29, w20, w31 << 242                      # f3fa3ed7
bn.lshi w7, w1, w19 << 197                        # c530f3d7
bn.ld w21, 22400(x12)                             # 57860a87
bn.ld w16, -18528(x16++)                          # b7b80807
bn.ld w13, 23808(x1)                              # 5d008687
bn.st w14, -30432(x25)                            # 892c9707
bn.st w9, -28160(x10++)                           # 92151487
bn.st w28, 23136(x14)                             # 5a671e07
bn.ldt 26304(x14)                                 # 66c72007
bn.ldt -28768(x25++)                              # 8fbca007
bn.ldt 9312(x27)                                  # 246da007
bn.movt w3                                        # 0001e047
bn.movt w19                                       # 0009e047
bn.movt w8                                        # 00046047
bn.ldp.8s w13, 1, x3++                            # 0011c687
bn.ldp.8s w19, 3, x4++                            # 00324987
bn.ldp.8s w4, 4, x19++                            # 0049c207
bn.ldp.8s w19, 6, x10++                           # 00654987
bn.ldp.8s w26, 8, x16++                           # 00884d07
bn.ldp.8s w8, 10, x0++                            # 00a04407
bn.ldp.8s w2, 13, x13++                           # 00d6c107
bn.ldp.8s w29, 18, x10++                          # 01254e87
bn.ldp.8s w2, 20, x24++                           # 014c4107
bn.ldp.16h w12, 1, x22++                          # 001b5607
bn.ldp.16h w6, 4, x13++                           # 0046d307
bn.ldp.16h w27, 5, x12++                          # 00565d87
bn.ldp.16h w31, 10, x6++                          # 00a35f87
bn.ldp.16h w24, 11, x18++                         # 00b95c07
bn.ldp.16h w31, 12, x1++                          # 00c0df87
bn.ldps w20, 3, x25++                             # 003cba07
bn.ldps w18, 4, x1++                              # 0040b907
bn.ldps w10, 13, x12++                            # 00d63507
bn.ldps w20, 18, x8++                             # 01243a07
bn.ldps w21, 20, x27++                            # 014dba87
bn.stp.8s w13, 1, x17++                           # 0018e687
bn.stp.8s w6, 3, x24++                            # 003c6307
bn.stp.8s w22, 4, x31++                           # 004feb07
bn.stp.8s w15, 6, x4++                            # 00626787
bn.stp.8s w2, 8, x5++                             # 0082e107
bn.stp.8s w8, 10, x10++                           # 00a56407
bn.stp.8s w10, 13, x13++                          # 00d6e507
bn.stp.8s w17, 18, x21++                          # 012ae887
bn.stp.8s w16, 20, x23++                          # 014be807
bn.stp.16h w21, 1, x21++                          # 001afa87
bn.stp.16h w7, 4, x18++                           # 00497387
bn.stp.16h w15, 5, x31++                          # 005ff787
bn.stp.16h w8, 10, x6++                           # 00a37407
bn.stp.16h w20, 11, x2++                          # 00b17a07
bn.stp.16h w26, 12, x4++                          # 00c27d07
bn.qadd.kem w24, w9, w8                           # 00848c47
bn.qadd.dsa w21, w7, w24                          # 01839ac7
bn.qadd.kem w4, w14, w5                           # 00570247
bn.qsub.kem w17, w23, w18                         # 032b88c7
bn.qsub.dsa w7, w29, w17                          # 031e93c7
bn.qsub.kem w6, w2, w18                           # 03210347
bn.qmul.kem w0, w0, w5                            # 04500047
bn.qmul.dsa w26, w7, w2                           # 04239d47
bn.qmul.kem w12, w15, w26                         # 05a78647
bn.qaddt.kem w10, w7, tw[0]                       # 0003a547
bn.qaddt.dsa w10, w15, tw[0+:2], x10++            # 08a7b547
bn.qaddt.kem w6, w27, tw[0+:4], x24++             # 118da347
bn.qsubt.kem w18, w16, tw                         # 1a082947
bn.qsubt.dsa w20, w6, tw[1], x13++                # 22d33a47
bn.qsubt.kem w20, w2, tw[2], x1++                 # 42112a47
bn.qmult.kem w0, w18, tw[2+:2]                    # 48090043
bn.qmult.dsa w28, w25, tw[3], x20++               # 614c9e43
bn.qmult.kem.even w25, w4, tw[4], x4++            # 80422cc3
bn.qmult.kem.odd w20, w29, tw[4+:2], x7++         # 887eba43
bn.qmult.kem.swap w16, w13, tw[4+:4], x30++       # 91e6c843
bn.qmac.kem w22, w16, tw[5]                       # a2080b43
bn.qmac.dsa w13, w19, tw[6], x12++                # c2c996c3
bn.qmac.kem.even w15, w23, tw[6+:2], x5++         # ca5ba7c3
bn.qmac.kem.odd w17, w5, tw[7], x28++             # e3c2b8c3
bn.qmac.kem.swap w5, w21, tw[0], x14++            # 02eac2c3
bn.qmsub.kem w24, w19, tw[0+:2]                   # 0c098c43
bn.qmsub.dsa w20, w11, tw[0+:4], x20++            # 15459a43
bn.qmsub.kem.even w19, w15, tw, x21++             # 1d57a9c3
bn.qmsub.kem.odd w6, w5, tw[1], x15++             # 24f2b343
bn.qmsub.kem.swap w14, w1, tw[2], x15++           # 44f0c743
bn.ct.kem w31, w30, tw[4+:2]                      # 8e0f0fc3
bn.ct.dsa.zip w13, w9, tw[7], x2++                # e624b6c3
bn.ct.kem w20, w13, tw[0], x11++                  # 06b68a43
bn.gs.kem w19, w27, tw[0+:2]                      # 0e0dc9c3
bn.gs.dsa.unzip w0, w25, tw[2], x21++             # 475cf043
bn.gs.kem w10, w16, tw[2+:2], x31++               # 4ff84543
bn.compress w1, w26, 1                            # 040d40c7
bn.compress w1, w3, 4                             # 1001c0c7
bn.compress w22, w8, 5                            # 14044b47
bn.compress w8, w8, 10                            # 28044447
bn.compress w16, w17, 11                          # 2c08c847
bn.decompress w25, w25, 1                         # 060cccc7
bn.decompress w11, w5, 4                          # 1202c5c7
bn.decompress w14, w31, 5                         # 160fc747
bn.decompress w0, w11, 10                         # 2a05c047
bn.decompress w20, w28, 11                        # 2e0e4a47
bn.highbits w14, w15, 16                          # 4007d747
bn.highbits w20, w31, 44                          # b00fda47
bn.highbits w30, w14, 16                          # 40075f47
bn.usehint w26, w21, 16, x17++                    # 431add47
bn.usehint w14, w3, 44, x4++                      # b241d747
bn.usehint w23, w10, 16, x13++                    # 42d55bc7
kc.init shake128                                  # 0000004b
kc.init shake256                                  # 0010004b
kc.init sha3_224                                  # 0020004b
kc.init sha3_256                                  # 0030004b
kc.init sha3_384                                  # 0040004b
kc.init sha3_512                                  # 0050004b
kc.absorb w19, 20                                 # 0139904b
kc.absorb w19, 24                                 # 0179904b
kc.absorb w10, 30                                 # 01d5104b
kc.absorbn w5, x7                                 # 0272904b
kc.absorbn w24, x11                               # 02bc104b
kc.absorbn w9, x16                                # 0304904b
kc.absorbx x27, 1                                 # 040d904b
kc.absorbx x13, 2                                 # 0416904b
kc.absorbx x3, 3                                  # 0421904b
kc.absorbx x31, 4                                 # 043f904b
kc.pad 201                                        # 0c90204b
kc.pad 178                                        # 0b20204b
kc.pad 196                                        # 0c40204b
kc.squeeze w10, 3                                 # 0020354b
kc.squeeze w5, 17                                 # 010032cb
kc.squeeze w6, 18                                 # 0110334b
kc.squeezex x5                                    # 020032cb
kc.squeezex x8                                    # 0200344b
kc.save w28, 0                                    # 00004e4b
kc.save w15, 1                                    # 001047cb
kc.save w24, 2                                    # 00204c4b
kc.save w27, 3                                    # 00304dcb
kc.save w25, 4                                    # 00404ccb
kc.save w10, 5                                    # 0050454b
kc.save w20, 6                                    # 00604a4b
kc.restore w28, 0                                 # 020e404b
kc.restore w8, 1                                  # 0214404b
kc.restore w31, 2                                 # 022fc04b
kc.restore w13, 3                                 # 0236c04b
kc.restore w7, 4                                  # 0243c04b
kc.restore w27, 5                                 # 025dc04b
kc.restore w26, 6                                 # 026d404b
kc.mask w7, 18                                    # 012053cb
kc.mask w18, 20                                   # 0140594b
kc.mask w17, 18                                   # 012058cb
kc.cbd w15, 2                                     # 022057cb
kc.cbd w24, 3                                     # 02305c4b
kc.cbd w0, 2                                      # 0220504b
kc.uniform.kem w12                                # 0000664b
kc.uniform.dsa w28                                # 00106e4b
kc.uniform.kem w1                                 # 000060cb
kc.bounded w1, 2                                  # 022060cb
kc.bounded w15, 4                                 # 024067cb
kc.bounded w16, 2                                 # 0220684b
bn.addvec w1, w2, w3                              # 063100db
bn.subvec w4, w5, w6                              # 4662825b
bn.lshiftvec w7, w8, 9                            # 0084f3db
bn.rshiftvec w10, w11, 12                         # 40b6755b
bn.arshiftvec w13, w14, 15                        # 00e786d7
bn.lshi w16, w17, w18 >> 19                       # 1328f857
sec.put w6, w20                                   # 0143004f
sec.put w29, w27                                  # 01be804f
sec.put w26, w4                                   # 004d004f
sec.add w10, w5                                   # 0255004f
sec.add.join w17, w26                             # 13a8804f
sec.add.join w16, w17                             # 1318004f
sec.and w22, w14                                  # 04eb004f
sec.and.join w27, w8                              # 148d804f
sec.and.join w5, w17                              # 1512804f
sec.subq.kem w2, w30                              # 07e1004f
sec.subq.dsa.join w28, w14                        # 1eee004f
sec.subq.kem.join w15, w21                        # 1757804f
sec.get.s0 w26                                    # 00001d4f
sec.get.s1 w26                                    # 10001d4f
sec.get.s0 w2                                     # 0000114f
sec.rndq.kem w24                                  # 00002c4f
sec.rndq.dsa w16                                  # 0800284f
sec.rndq.kem w10                                  # 0000254f
sec.keep x25, w27, w9, w20                        # c944bdcf
sec.keep x5, w30, w12, w2                         # 28263f4f
sec.keep x2, w2, w22, w19                         # 113b314f
sec.clear low                                     # 0000404f
sec.clear high                                    # 0200404f
sec.clear all                                     # 0400404f
mk.init                                           # 0000504f
mk.permute                                        # 0200504f
mk.xor.s0 w2, 0                                   # 0001604f
mk.xor.s1 w30, 1                                  # 101f604f
mk.xor.s0 w14, 2                                  # 0027604f
mk.xor.s1 w23, 3                                  # 103be04f
mk.xor.s0 w8, 4                                   # 0044604f
mk.xor.s1 w15, 5                                  # 1057e04f
mk.xor.s0 w25, 6                                  # 006ce04f
mk.read.s0 w2, 0                                  # 0000714f
mk.read.s1 w18, 1                                 # 1010794f
mk.read.s0 w9, 2                                  # 002074cf
mk.read.s1 w26, 3                                 # 10307d4f
mk.read.s0 w16, 4                                 # 0040784f
mk.read.s1 w17, 5                                 # 105078cf
mk.read.s0 w19, 6                                 # 006079cf
